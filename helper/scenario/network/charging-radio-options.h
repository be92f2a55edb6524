// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_RADIO_OPTIONS_H
#define CHARGING_RADIO_OPTIONS_H

#include "charging-network-builder.h"

#include "ns3/charging-options.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * The options that choose a scenario's radio and how good its links are.
 */
class RadioOptions
{
  public:
    /// Add them to @p options. They set @p network.
    void AddOptions(Options& options, NetworkSettings& network);

    /// Give the network the defaults of the chosen radio, once the options are read.
    /// @throws ConfigError for an option that would have no effect on it.
    void Apply();

    /// @return The settings that the options do not record, or that do not apply.
    Json Describe() const;

  private:
    const Options* m_options{nullptr};   ///< The program's options
    NetworkSettings* m_network{nullptr}; ///< What they set
    double m_bandwidthKhz{0};            ///< --bandwidth
};

} // namespace ns3::charging

#endif // CHARGING_RADIO_OPTIONS_H
