// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SERVICES_H
#define CHARGING_SERVICES_H

#include "charging-access-point.h"

namespace ns3::charging
{

class Membership;
class Uplink;

/**
 * @ingroup charging
 * A node's dealings with the operator, which are the same under every protocol: reports, funds and
 * certificates. It hands each ServiceMessage to the part that it is for.
 */
class Services
{
  public:
    /// Serve @p station. Its @p uplink is its line to the operator, and its @p membership is null
    /// if all certificates are installed beforehand.
    Services(const Station* station, Uplink* uplink, Membership* membership);

    /// @param networkOperator Checks reports and keeps the accounts.
    void SetOperator(Ptr<Operator> networkOperator);

    /// The simulation begins, for a node that @p watchesBalance or not.
    void Start(bool watchesBalance);

    /// @return Whether the node's funds allow it to send.
    bool MaySend() const;

    /// @return Whether @p subject is known to have no certificate, without asking it.
    bool IsKnownUncertified(const Member& subject) const;

    /// Call @p next once the node holds the certificate of @p subject, or else drop @p packet.
    template <typename Step>
    void RequireCertificate(const Member& subject, Ptr<const Packet> packet, Step next)
    {
        if (m_membership)
        {
            AwaitCertificate(subject, packet, std::move(next));
        }
        else
        {
            next(); // On every hop of every packet, so not through a std::function.
        }
    }

    /// Take in @p message from @p source, which @p isFlooded or not.
    /// @return Null unless it is refused.
    DropReason Receive(const Member& source, const ServiceMessage& message, bool isFlooded);

  private:
    /// The same as RequireCertificate(), where certificates are exchanged.
    void AwaitCertificate(const Member& subject,
                          Ptr<const Packet> packet,
                          std::function<void()> next);

    const Station* m_station;  ///< The node
    Uplink* m_uplink;          ///< Not owned: the node owns it
    Membership* m_membership;  ///< Likewise; may be null
    Ptr<Operator> m_operator;  ///< Checks reports and keeps the accounts
    AccessPoint m_accessPoint; ///< Used if this node is the one
};

} // namespace ns3::charging

#endif // CHARGING_SERVICES_H
