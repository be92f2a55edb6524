// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_INSTALL_CHECKS_H
#define CHARGING_INSTALL_CHECKS_H

#include "ns3/charging-cost-table.h"
#include "ns3/charging-scheme.h"
#include "ns3/ipv4-address.h"
#include "ns3/node-container.h"

#include <functional>

namespace ns3::charging
{

/// @throws ConfigError if a node is in @p nodes twice.
void RequireDistinct(const NodeContainer& nodes);

/// @return The IPv4 addresses of @p node, without the loopback address.
std::vector<Ipv4Address> ListAddresses(const Node& node);

/// @throws ConfigError unless @p nodes are distinct, and each has an IPv4 address.
void RequireAddresses(const NodeContainer& nodes);

/// @throws ConfigError if charging cannot work on @p nodes.
void CheckNodes(const NodeContainer& nodes);

/// @return The scheme @p name of @p device, and the mode in effect: the @p wanted one, or modelled
/// where OpenSSL cannot make such signatures.
/// @throws ConfigError if the table lacks the row, one of its times, or a needed size.
std::pair<Scheme, CryptoMode> ResolveScheme(const CostTable& device,
                                            const std::string& name,
                                            CryptoMode wanted);

/// The same as ResolveScheme() for all @p devices, which must agree on the size of a signature
/// with each other, and with the @p earlier nodes' scheme unless that is null.
std::pair<Scheme, CryptoMode> ResolveSharedScheme(const std::vector<Ptr<const CostTable>>& devices,
                                                  const std::string& name,
                                                  CryptoMode wanted,
                                                  const Scheme* earlier);

/// @throws ConfigError if two of the @p tables and the @p earlier ones differ but have one name.
void RequireOwnNames(const std::vector<Ptr<const CostTable>>& tables,
                     std::map<std::string, Ptr<const CostTable>> earlier);

/// Say so if signatures of @p scheme are made in another @p mode than the @p wanted one.
void WarnIfModelled(const Scheme& scheme, CryptoMode mode, CryptoMode wanted);

/// @return The mode that has this @p name.
/// @throws ConfigError unless it is "real" or "modelled".
CryptoMode ParseCryptoMode(const std::string& name);

/// @throws ConfigError with @p advice if a node has a Broadcaster and a channel in common with
/// @p nodes, yet is not one that @p belongs to them.
void RequireOneBroadcastGroup(const NodeContainer& nodes,
                              const std::function<bool(const Node&)>& belongs,
                              const std::string& advice);

/// @return The device of the first address of @p node.
Ptr<NetDevice> FindFirstDevice(const Node& node);

} // namespace ns3::charging

#endif // CHARGING_INSTALL_CHECKS_H
