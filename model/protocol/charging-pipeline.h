// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PIPELINE_H
#define CHARGING_PIPELINE_H

#include "charging-protocol.h"

#include "ns3/charging-proof-fetcher.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * Takes each packet of a node through the hooks of its Behaviour and its Protocol, and through the
 * Authenticator, in the right order and on the CPU. It is how a Host hands packets to a protocol.
 */
class Pipeline
{
  public:
    /// Gets a packet that has passed its checks.
    using Accepted = std::function<void(Ptr<Datagram>)>;

    /// @param protocol An attached protocol, which outlives the pipeline.
    explicit Pipeline(Protocol& protocol);

    /// @return The CPU's work to number and sign @p datagram, after which it is @p sealed.
    Cpu::Work Seal(Ptr<Datagram> datagram, std::function<void()> sealed);

    /// @return The packet of @p flow that is @p header and @p rest; null if it is malformed.
    Ptr<Datagram> Parse(const Flow& flow, ChargingHeader header, Ptr<Packet> rest) const;

    /// Queue @p datagram for its checks, after which it is @p accepted or dropped.
    void Admit(Ptr<Datagram> datagram, Accepted accepted);

    /// Take in the control or service @p message that came between @p ends under @p header.
    void HandleMessage(const Flow& ends, const ChargingHeader& header, Ptr<Packet> message);

  private:
    /// Give @p datagram its headers, and decide whether it is signed.
    /// @return Null to send.
    DropReason Originate(Datagram& datagram);

    /// @return The CPU's work to check @p datagram, after which it is @p accepted or refused. A
    /// @p search for its basis may have gone before.
    Cpu::Work Check(Ptr<Datagram> datagram, Accepted accepted, const ProofFetcher::Search& search);

    /// Drop @p datagram for the authenticator's @p reason, unless it may be @p accepted once the
    /// @p search for its basis has gone on.
    void Refuse(Ptr<Datagram> datagram,
                DropReason reason,
                const Accepted& accepted,
                const ProofFetcher::Search& search);

    /// Do this node's part for @p datagram, as a relay if it @p isRelay.
    /// @return Null to pass it on.
    DropReason Accept(Datagram& datagram, bool isRelay);

    Protocol& m_protocol;           ///< Has the hooks
    Host& m_host;                   ///< The node
    Authenticator& m_authenticator; ///< Signs and verifies
    Services& m_services;           ///< Knows of funds and certificates
    ProofFetcher m_fetcher;         ///< Gets the signatures that the node has missed
};

} // namespace ns3::charging

#endif // CHARGING_PIPELINE_H
