// SPDX-License-Identifier: GPL-2.0-only

#ifndef SCP_CONFIRMATION_H
#define SCP_CONFIRMATION_H

#include "ns3/scp-chain.h"

#include <map>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Names a confirmation. On its own, it is the last relay's acknowledgement of one.
 *
 * @verbatim
   sender (4) | destination (4) | relay count (1) | relay addresses (4 each) | number (4)
   @endverbatim
 */
class ScpReference : public Typed<ScpReference, CheckedHeader>
{
  public:
    static constexpr uint8_t TYPE = 2; ///< The type of an acknowledgement

    static constexpr const char* NAME = "ns3::charging::ScpReference"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    /// @return Who reports the confirmation: the last relay, or the sender if there is none.
    Ipv4Address GetReporter() const;

    /// Read the fields from @p in.
    /// @return Whether their values are allowed.
    bool ReadFields(FieldReader& in) override;

    Flow flow;                       ///< Sender and destination
    std::vector<Ipv4Address> relays; ///< The route that the packets took
    uint32_t number{0};              ///< Counts the destination's confirmations
};

/**
 * @ingroup charging
 * The destination's word on what arrived over one route.
 *
 * @verbatim
   reference | run count (2) | runs: first sequence (4), packets (2), bytes each (2) |
   aggregate (16) | is signed (1) | authenticator length (2) | authenticator
   @endverbatim
 */
class ScpConfirmation : public Typed<ScpConfirmation, CheckedHeader>
{
  public:
    static constexpr uint8_t TYPE = 1;           ///< The type of a confirmation
    static constexpr uint32_t MAX_PACKETS = 512; ///< Bounds its size and the operator's work

    /// Consecutive packets of one size.
    struct Run
    {
        uint32_t first;        ///< The first sequence number
        uint16_t count;        ///< How many packets
        uint16_t payloadBytes; ///< The size of each
    };

    static constexpr const char* NAME = "ns3::charging::ScpConfirmation"; ///< Of its TypeId

    uint32_t GetSerializedSize() const override;
    void Serialize(Buffer::Iterator start) const override;
    void Print(std::ostream& os) const override;

    /// Add the packet @p sequence, above all so far, with its @p payloadBytes and @p chain value.
    void Add(uint32_t sequence, uint16_t payloadBytes, const ChainValue& chain);

    /// @return Whether the runs ascend without overlap and hold 1 to MAX_PACKETS packets.
    bool HasValidRuns() const;

    /// @return The bytes that the authenticator covers.
    Bytes GetAuthenticatedMessage() const;

    ScpReference reference; ///< Flow, route and number
    std::vector<Run> runs;  ///< The packets
    ChainValue aggregate{}; ///< Of their chain values
    bool isSigned{false};   ///< Whether the authenticator is a signature or a keyed hash
    Bytes authenticator;    ///< By the destination

  private:
    bool ReadFields(FieldReader& in) override;
};

} // namespace ns3::charging

#endif // SCP_CONFIRMATION_H
