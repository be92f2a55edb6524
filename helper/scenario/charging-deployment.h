// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_DEPLOYMENT_H
#define CHARGING_DEPLOYMENT_H

#include "ns3/charging-helper.h"
#include "ns3/charging-hotspot.h"
#include "ns3/charging-options.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * What a scenario's options add to plain charging: the signing policy, mixed devices, access
 * points, newcomers, credit, batteries and cheats.
 */
class Deployment
{
  public:
    /// Add its options to @p options.
    void AddOptions(Options& options);

    /// @return The nodes that --access-point names by their numbers.
    std::vector<uint32_t> GetAccessPoint() const;

    /// Give @p nodes their devices and @p charging. Those for which none is named are a @p device.
    void Install(ChargingHelper& charging, const NodeContainer& nodes, const std::string& device);

    /// Add the newcomers, batteries and cheats to @p nodes with @p charging, for traffic @p from
    /// @p until.
    void Complete(ChargingHelper& charging, const NodeContainer& nodes, Time from, Time until);

    /// @return The settings that the helper's own description lacks.
    Json Describe() const;

    Hotspot hotspot; ///< The access points, which must be resolved before Install()

  private:
    /// @throws ConfigError if the options contradict each other, or a network of @p nodes.
    void Check(uint32_t nodes) const;

    /// @return Those of @p nodes that are no access points.
    NodeContainer ListOthers(const NodeContainer& nodes) const;

    const Options* m_options{nullptr};           ///< The program's options
    std::string m_signing{"every"};              ///< --signing
    std::string m_accessPointDevice;             ///< --access-point-device
    std::string m_certificates{"pre-installed"}; ///< --certificates
    uint32_t m_newcomers{0};                     ///< --newcomers
    std::optional<double> m_joinWithin;          ///< --join-within
    double m_openingBalance{0};                  ///< --opening-balance
    std::optional<double> m_creditLimit;         ///< --credit-limit
    std::optional<double> m_battery;             ///< --battery
    double m_idlePowerMw{819};                   ///< --idle-power-mw
    std::vector<std::string> m_cheats;           ///< --cheat
    std::vector<std::string> m_deviceMix;        ///< --device-mix
    std::string m_device;   ///< The name of --device's table, or of another if no node has that
    bool m_isCharged{true}; ///< Whether there is a protocol
};

} // namespace ns3::charging

#endif // CHARGING_DEPLOYMENT_H
