// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCHEME_H
#define CHARGING_SCHEME_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ns3::charging
{

/// Whether signatures are computed or stood in for. Results are the same in both modes.
enum class CryptoMode
{
    REAL,    ///< libcrypto signs and verifies
    MODELLED ///< A keyed digest of the signature's length
};

/**
 * @ingroup charging
 * What a signature scheme is on every device.
 */
struct Scheme
{
    std::string name;                     ///< As in cost tables
    uint32_t signatureBytes{0};           ///< The fixed length of a signature
    uint32_t publicKeyBytes{0};           ///< That of a public key, or zero if it is unknown
    std::optional<uint32_t> securityBits; ///< Strength, where a standard states one
    std::string algorithm;                ///< OpenSSL's name of the key type
    std::string curve;                    ///< OpenSSL's name of the curve, for ECDSA
    uint32_t modulusBits{0};              ///< Key size, for RSA and DSA
    uint32_t certificateBytes{0};         ///< What certificates are padded to, if a table says
};

/// @return Every scheme that the module knows, but of RSA only the sizes of known strength and
/// 4096.
const std::vector<Scheme>& GetKnownSchemes();

/// @return The scheme with the canonical @p name, if the module knows it.
std::optional<Scheme> FindScheme(const std::string& name);

} // namespace ns3::charging

#endif // CHARGING_SCHEME_H
