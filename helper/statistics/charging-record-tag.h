// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RECORD_TAG_H
#define CHARGING_RECORD_TAG_H

#include "ns3/packet.h"

#include <optional>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Numbers a packet. A packet's UID would not do, since TCP segments share them.
 *
 * It is a packet tag, which is quick and is on every IP fragment. But wifi loses those when it
 * joins the fragments of a frame, or splits an aggregate. So it can be a byte tag as well.
 */
struct RecordTag
{
    static constexpr const char* NAME = "ns3::charging::RecordTag"; ///< Of its TypeId

    /// @return The number that @p owner gave @p packet, if it did.
    static std::optional<uint64_t> Read(const Packet& packet, const void* owner);

    /// Let @p owner give @p packet the @p number.
    static void Write(const Packet& packet, const void* owner, uint64_t number);

    /// Do the same, and tie the @p number of @p owner to the bytes of @p packet too.
    static void Secure(const Packet& packet, const void* owner, uint64_t number);

    const void* tracker; ///< Tells the networks of two helpers apart
    uint64_t record;     ///< The number
};

} // namespace ns3::charging

#endif // CHARGING_RECORD_TAG_H
