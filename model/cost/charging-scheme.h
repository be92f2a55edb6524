// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_SCHEME_H
#define CHARGING_SCHEME_H

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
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
    std::vector<Scheme> parts;            ///< Of a hybrid, whose signature is both of theirs
};

/// The longest name of a scheme.
constexpr size_t MAX_SCHEME_BYTES = 100;

/// The longest signature, which leaves room for headers in an IP datagram.
constexpr uint32_t MAX_SIGNATURE_BYTES = 60000;

/// @return The schemes of model/cost/schemes.csv.
const std::vector<Scheme>& GetKnownSchemes();

/// @return The scheme with the canonical @p name, if the module knows it or both its parts.
std::optional<Scheme> FindScheme(const std::string& name);

/// @return The two sides of a @p name such as "ed25519+ml-dsa-44". "SPHINCS+-SHA2" has none.
std::optional<std::pair<std::string, std::string>> SplitHybrid(const std::string& name);

/// @return @p name in lower case, with one dash between its words.
std::string JoinWithDashes(const std::string& name);

/// @return @p name in the form that tables use: "RSA 1024" becomes "rsa-1024".
std::string CanonicalScheme(const std::string& name);

} // namespace ns3::charging

#endif // CHARGING_SCHEME_H
