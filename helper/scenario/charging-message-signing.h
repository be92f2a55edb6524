// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_MESSAGE_SIGNING_H
#define CHARGING_MESSAGE_SIGNING_H

#include "ns3/charging-network-builder.h"
#include "ns3/charging-options.h"
#include "ns3/charging-traffic.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a scenario signs besides charged packets: route discovery, or beacons and floods.
 */
class MessageSigning
{
  public:
    /// Add its options to @p options. One of them is for @p traffic.
    void AddOptions(Options& options, TrafficSettings& traffic);

    /// @throws ConfigError if the options do not suit each other, @p network or @p protocol.
    void Check(const NetworkSettings& network, const std::string& protocol) const;

    /// @return Whether the run has routing messages or broadcasts to sign.
    bool IsWanted() const;

    /// Let @p nodes, which have their CPUs, sign them with @p scheme in the mode @p crypto.
    void Install(const NodeContainer& nodes,
                 const std::string& scheme,
                 const std::string& crypto) const;

    /// @return The settings that the options do not record.
    Json Describe() const;

  private:
    const Options* m_options{nullptr};         ///< The program's options
    const TrafficSettings* m_traffic{nullptr}; ///< What is sent
    std::string m_signRouting{"none"};         ///< --sign-routing
    std::string m_flooding{"plain"};           ///< --flooding
    std::optional<double> m_certificateEvery;  ///< --certificate-every
};

} // namespace ns3::charging

#endif // CHARGING_MESSAGE_SIGNING_H
