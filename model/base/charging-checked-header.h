// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_CHECKED_HEADER_H
#define CHARGING_CHECKED_HEADER_H

#include "charging-bytes.h"
#include "charging-typed.h"

#include "ns3/ipv4-address.h"
#include "ns3/packet.h"

#include <array>
#include <functional>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Reads fields in network byte order. Past the end it yields zeros and remembers the overrun,
 * where Buffer::Iterator would abort.
 */
class FieldReader
{
  public:
    /// @param start The first byte to read.
    explicit FieldReader(Buffer::Iterator start);

    /// @return The next byte.
    uint8_t U8();

    /// @return The next two bytes.
    uint16_t U16();

    /// @return The next four bytes.
    uint32_t U32();

    /// @return The next eight bytes.
    uint64_t U64();

    /// @return The next address.
    Ipv4Address Address();

    /// @return The next bytes, as AppendBlock() wrote them.
    Bytes Block();

    /// @param addresses Becomes the next list, as WriteAddresses() wrote it.
    void Read(std::vector<Ipv4Address>& addresses);

    /// Copy @p size bytes to @p out, which is untouched on an overrun.
    void Read(uint8_t* out, uint32_t size);

    /// @return Whether every read so far was within the packet.
    bool IsOk() const;

    /// @return Whether no byte is left.
    bool IsAtEnd() const;

  private:
    /// Claim @p size more bytes.
    /// @return Whether they exist.
    bool Has(uint32_t size);

    Buffer::Iterator m_next; ///< The next byte
    uint32_t m_left;         ///< How many are not yet claimed
    bool m_ok{true};         ///< No overrun so far
};

/// Write a one-byte count and at most 255 @p addresses to @p out.
void WriteAddresses(Buffer::Iterator& out, const std::vector<Ipv4Address>& addresses);

/// @return How many bytes WriteAddresses() writes for @p addresses.
uint32_t SizeOfAddresses(const std::vector<Ipv4Address>& addresses);

/// Append to @p bytes a two-byte length and @p block.
void AppendBlock(Bytes& bytes, const Bytes& block);

/// @return Whether @p read accepts @p bytes, and takes exactly all of them.
bool ReadWhole(const Bytes& bytes, const std::function<bool(FieldReader&)>& read);

/// @return The bytes of @p packet.
Bytes CopyBytes(const Packet& packet);

/// The first bytes of a packet, filled up with zeros. They often tell enough, for little work.
using PacketStart = std::array<uint8_t, 20>;

/// @return The start of @p packet.
PacketStart PeekStart(const Packet& packet);

/// @return The two bytes of @p start from @p at on, in network order.
inline uint32_t
ReadU16(const PacketStart& start, size_t at)
{
    return start[at] << 8 | start[at + 1];
}

/// @return The four bytes of @p start from @p at on, in network order.
inline uint32_t
ReadU32(const PacketStart& start, size_t at)
{
    return ReadU16(start, at) << 16 | ReadU16(start, at + 2);
}

/// Append @p header to @p bytes as it goes on the air.
void AppendSerialized(Bytes& bytes, const Header& header);

/// Print @p addresses to @p os in brackets.
void PrintAddresses(std::ostream& os, const std::vector<Ipv4Address>& addresses);

/**
 * @ingroup charging
 * A header that can be read from any bytes at all, since another node wrote them.
 */
class CheckedHeader : public Header
{
  public:
    /// @return The header's size, or zero if the bytes at @p start are not a valid header.
    uint32_t Deserialize(Buffer::Iterator start) final;

    /// @return Whether the header of @p packet was valid. Only then is it removed.
    bool RemoveFrom(Ptr<Packet> packet);

    /// Read the header from within a longer message @p in.
    /// @return Whether it is valid.
    bool ReadFrom(FieldReader& in);

  private:
    /// @return Whether the values read from @p in are allowed. The caller checks for overruns.
    virtual bool ReadFields(FieldReader& in) = 0;
};

} // namespace ns3::charging

#endif // CHARGING_CHECKED_HEADER_H
