// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_NETWORK_DESIGN_H
#define CHARGING_NETWORK_DESIGN_H

#include "cpu-helper.h"

#include "ns3/charging-scheme.h"
#include "ns3/object-factory.h"

#include <set>

namespace ns3::charging
{

/// @internal
/// What a ChargingHelper has been told to install.
struct NetworkDesign
{
    std::string protocolName;          ///< As results show it
    ObjectFactory protocol;            ///< Has no type under "none"
    std::string signingName;           ///< As results show it
    ObjectFactory signing;             ///< Makes a SigningPolicy
    ObjectFactory membership;          ///< Has no type while certificates are pre-installed
    CpuHelper cpus;                    ///< For nodes that have no CPU
    bool isDeviceNew{false};           ///< Whether it was set since the last Install
    std::string scheme{"ecdsa-163"};   ///< In canonical form
    CryptoMode mode{CryptoMode::REAL}; ///< As asked for
    std::set<uint16_t> exemptPorts;    ///< Besides those of ns-3's routing protocols
    double openingBalance{0};          ///< In credits
    std::optional<double> creditLimit; ///< In credits
};

} // namespace ns3::charging

#endif // CHARGING_NETWORK_DESIGN_H
