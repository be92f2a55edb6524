// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BYTES_H
#define CHARGING_BYTES_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ns3::charging
{

/// Input or output of a cryptographic operation.
using Bytes = std::vector<uint8_t>;

/// Append the unsigned @p value to @p bytes in network order, with the width of its type.
template <typename T>
void
AppendInteger(Bytes& bytes, T value)
{
    for (int shift = 8 * (sizeof(T) - 1); shift >= 0; shift -= 8)
    {
        bytes.push_back(static_cast<uint8_t>(value >> shift));
    }
}

/// Append the container @p more to @p bytes.
template <typename Container>
void
AppendBytes(Bytes& bytes, const Container& more)
{
    const size_t size = bytes.size();
    bytes.resize(size + more.size());
    std::copy(more.begin(), more.end(), bytes.data() + size);
}

} // namespace ns3::charging

#endif // CHARGING_BYTES_H
