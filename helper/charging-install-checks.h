// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_INSTALL_CHECKS_H
#define CHARGING_INSTALL_CHECKS_H

#include "ns3/charging-cost-table.h"
#include "ns3/charging-scheme.h"
#include "ns3/ipv4-address.h"
#include "ns3/node-container.h"

namespace ns3::charging
{

/**
 * @param nodes Nodes that are to get charging.
 * @return Each one's IPv4 addresses, without the loopback address.
 * @throws ConfigError if one of them cannot have it.
 */
std::vector<std::vector<Ipv4Address>> CheckNodes(const NodeContainer& nodes);

/**
 * @param device A cost table.
 * @param name One of its rows.
 * @param wanted The mode asked for.
 * @return The scheme, and the mode in effect: modelled where OpenSSL cannot make such signatures.
 * @throws ConfigError if the table lacks the row, one of its times, or a needed size.
 */
std::pair<Scheme, CryptoMode> ResolveScheme(const CostTable& device,
                                            const std::string& name,
                                            CryptoMode wanted);

} // namespace ns3::charging

#endif // CHARGING_INSTALL_CHECKS_H
