// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SIGNING_POLICY_H
#define CHARGING_SIGNING_POLICY_H

#include "ns3/charging-datagram.h"
#include "ns3/charging-station.h"

namespace ns3::charging
{

/// How many sequence numbers a packet may lag behind its flow's latest, and still be checked.
constexpr uint32_t MAX_REORDERING = 10000;

/**
 * @ingroup charging
 * How one signature serves l packets. This class signs every l-th and leaves the others unproven;
 * its subclasses give each packet a proof that leads back to a signature.
 */
class SigningPolicy : public Object
{
  public:
    /// What a node must have seen to accept an unsigned packet. If it has not, it fetches that.
    enum class Basis : uint8_t
    {
        UNKNOWN,       ///< Nothing is fetched
        SIGNED_PACKET, ///< The latest signed packet before it
        CHAIN          ///< That one, and the packets in between
    };

    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// @internal
    /// Serve @p station, from now on with one signature for @p signEvery packets.
    void Attach(const Station* station, uint32_t signEvery);

    /// @throws ConfigError if the policy cannot work on @p device with one signature in
    /// @p signEvery.
    virtual void Validate(const CostTable& device, uint32_t signEvery) const;

    /// @return Whether the next packet of @p flow, @p sinceSignature after the last signed one, is
    /// signed.
    virtual bool IsDue(const Flow& flow, uint32_t sinceSignature) const;

    /// @return Whether every packet has a proof. If so, the next five are used.
    virtual bool ProvesEveryPacket() const;

    /// Fill in the proof of this node's @p datagram, which has its digest.
    /// @return Whether that is done. If it needs later packets, @p proven is called then.
    virtual bool Prove(Ptr<Datagram> datagram, std::function<void()> proven);

    /// @return Whether the proof holds of @p datagram from @p sender, whose signature is good if it
    /// has one.
    virtual bool Accept(const Datagram& datagram, const Member& sender);

    /// @return The effort to make or check, as @p operation says, the proof of @p bytes.
    virtual Effort Draw(Operation operation, uint32_t bytes) const;

    /// @return The same for the proof of @p datagram, where the @p operation takes more for some
    /// packets than for others. By default it is Draw() for the size of the segment.
    virtual Effort DrawFor(Operation operation, const Datagram& datagram) const;

    /// @return What an unsigned packet rests on. Accept() gets the fetched packets too, which have
    /// their digest and an empty segment, and then the refused packet again.
    virtual Basis GetBasis() const;

    /// @internal
    /// No old packet of @p flow will come any more, so keep only what a new one may rest on.
    virtual void Thin(const Flow& flow);

  protected:
    const Station* m_station{nullptr}; ///< The node
    uint32_t m_signEvery{1};           ///< l
};

} // namespace ns3::charging

#endif // CHARGING_SIGNING_POLICY_H
