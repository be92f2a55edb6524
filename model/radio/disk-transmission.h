// SPDX-License-Identifier: GPL-2.0-only

#ifndef DISK_TRANSMISSION_H
#define DISK_TRANSMISSION_H

#include "disk-timing.h"

#include "ns3/charging-checked-header.h"
#include "ns3/charging-vicinity.h"
#include "ns3/mac48-address.h"
#include "ns3/packet.h"

#include <memory>
#include <memory_resource>
#include <unordered_map>
#include <vector>

namespace ns3::charging
{

class DiskPhy;

/// What a device has to send.
struct DiskFrame : SimpleRefCount<DiskFrame>
{
    Ptr<const Packet> packet; ///< The payload
    Address from;             ///< The source address
    Mac48Address to;          ///< The destination address
    bool isGroup{false};      ///< Whether that is for all, or for several
    uint16_t protocol{0};     ///< The payload's EtherType
    Nanos queuedAt{0};        ///< When it entered the queue
    bool wasReceived{false};  ///< Stands for the sequence number by which a receiver spots a retry
};

/// One signal on the air.
struct DiskTransmission : SimpleRefCount<DiskTransmission>
{
    const DiskPhy* sender{nullptr}; ///< Who transmits
    Spot origin;                    ///< From where
    Nanos start{0};                 ///< From when
    Nanos end{0};                   ///< Until when
    Nanos reservedUntil{0};         ///< Those who can read it also wait for its acknowledgement
    uint64_t bitRate{0};            ///< After the preamble
    Ptr<DiskFrame> frame;           ///< Null in an acknowledgement
    Ptr<DiskTransmission> ack;      ///< Set once the receiver answers
    DiskTiming timing;              ///< That of the device which began the exchange

    /// Its apparent distance at each node that has asked.
    struct Distances
    {
        std::pmr::monotonic_buffer_resource memory;                ///< Freed all at once
        std::pmr::unordered_map<uint32_t, double> byNode{&memory}; ///< By id
    };

    mutable std::unique_ptr<Distances> distances; ///< Unless the links are perfect
};

/// Another signal at a receiver.
struct DiskInterferer
{
    Nanos start{0};       ///< From when
    Nanos end{0};         ///< Until when
    double relativePower; ///< As a multiple of the wanted signal's power
    bool isInRange;       ///< Whether the receiver could lock on to it
};

/// @return The chance that the @p wanted signal is received while @p others overlap it. As in
/// ns-3's wifi, a receiver stays with the first signal in range, needs 4 dB over the others to lock
/// on, and then has bit errors by ns-3's default error model. LoRa needs 6 dB over each of them
/// from the end of its preamble on.
double GetReceptionChance(const DiskTransmission& wanted,
                          const std::vector<DiskInterferer>& others);

} // namespace ns3::charging

#endif // DISK_TRANSMISSION_H
