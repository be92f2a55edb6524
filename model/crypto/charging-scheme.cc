// SPDX-License-Identifier: GPL-2.0-only

#include "charging-scheme.h"

#include <map>
#include <vector>

namespace ns3::charging
{

namespace
{

std::optional<Scheme>
FindEcdsa(const std::string& name)
{
    // A signature is two scalars, each as long as the order of the curve's base point.
    static const std::vector<Scheme> schemes{
        {"ecdsa-113", 30, 56, "sect113r1"},
        {"ecdsa-131", 34, 64, "sect131r1"},
        {"ecdsa-163", 42, 80, "sect163r1"},
        {"ecdsa-193", 50, 96, "sect193r1"},
        {"ecdsa-233", 60, 112, "sect233r1"},
        {"ecdsa-256", 64, 128, "prime256v1"},
        {"ecdsa-384", 96, 192, "secp384r1"},
    };
    for (const auto& scheme : schemes)
    {
        if (scheme.name == name)
        {
            return scheme;
        }
    }
    return std::nullopt;
}

std::optional<Scheme>
FindRsa(const std::string& name)
{
    // The study pairs its five sizes with the curves above; 2048 and 3072 are NIST's equivalents.
    static const std::map<uint32_t, uint32_t> strengths{{512, 56},
                                                        {704, 64},
                                                        {1024, 80},
                                                        {1536, 96},
                                                        {2048, 112},
                                                        {2240, 112},
                                                        {3072, 128}};
    for (uint32_t bits = 512; bits <= 4096; bits += 64)
    {
        if (name == "rsa-" + std::to_string(bits))
        {
            Scheme scheme{name, bits / 8, std::nullopt, "", bits};
            if (strengths.count(bits) > 0)
            {
                scheme.securityBits = strengths.at(bits);
            }
            return scheme;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Scheme>
FindScheme(const std::string& name)
{
    const auto ecdsa = FindEcdsa(name);
    return ecdsa ? ecdsa : FindRsa(name);
}

} // namespace ns3::charging
