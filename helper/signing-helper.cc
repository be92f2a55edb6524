// SPDX-License-Identifier: GPL-2.0-only

#include "signing-helper.h"

#include "charging-install-checks.h"
#include "cpu-helper.h"

#include "ns3/charging-error.h"
#include "ns3/charging-signer.h"

namespace ns3::charging
{

void
SigningHelper::SetScheme(const std::string& scheme)
{
    RequireNothingInstalled("scheme");
    m_scheme = scheme;
}

void
SigningHelper::SetCrypto(const std::string& mode)
{
    RequireNothingInstalled("crypto mode");
    m_mode = ParseCryptoMode(mode);
}

void
SigningHelper::RequireNothingInstalled(const std::string& setting) const
{
    if (m_hasInstalled)
    {
        throw ConfigError("set the " + setting + " before the first Install: all nodes share it");
    }
}

void
SigningHelper::InstallSigners(const NodeContainer& nodes)
{
    std::vector<Ptr<const CostTable>> devices;
    Ptr<Registry> keys = m_keys;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        const auto table = devices.emplace_back(CpuHelper::GetCpu(**node)->GetCostTable());
        if (const auto signer = (*node)->GetObject<Signer>())
        {
            keys = keys ? keys : ConstCast<Registry>(signer->registry);
            const auto [scheme, mode] = ResolveScheme(*table, m_scheme, m_mode);
            if (keys != signer->registry || keys->GetScheme().name != scheme.name ||
                keys->GetMode() != mode)
            {
                throw ConfigError("node " + std::to_string((*node)->GetId()) +
                                  " signs with other keys already; routing and broadcasts need the "
                                  "same scheme, crypto mode and nodes");
            }
        }
    }
    if (devices.empty())
    {
        return;
    }
    const auto [scheme, mode] =
        ResolveSharedScheme(devices, m_scheme, m_mode, keys ? &keys->GetScheme() : nullptr);
    if (!keys)
    {
        WarnIfModelled(scheme, mode, m_mode);
    }
    m_keys = keys ? keys : Create<Registry>(scheme, mode);
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const uint32_t id = (*node)->GetId(); !(*node)->GetObject<Signer>())
        {
            m_keys->Add(id, ListAddresses(**node));
            (*node)->AggregateObject(
                CreateObject<Signer>(PeekPointer((*node)->GetObject<Cpu>()), m_keys, id));
        }
    }
}

void
SigningHelper::SetForger(Ptr<Node> node)
{
    const auto signer = node->GetObject<Signer>();
    if (!signer)
    {
        throw ConfigError(
            "node " + std::to_string(node->GetId()) +
            " does not sign its routing or broadcasts; call Install before SetForger");
    }
    signer->isForger = true;
}

} // namespace ns3::charging
