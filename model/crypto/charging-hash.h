// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HASH_H
#define CHARGING_HASH_H

#include "ns3/charging-bytes.h"
#include "ns3/charging-scheme.h"

#include <array>
#include <memory>
#include <optional>
#include <string>

namespace ns3::charging
{

/// A SHA-256 value.
using Digest = std::array<uint8_t, 32>;

/// @return The SHA-256 digest of @p message.
Digest Sha256(const Bytes& message);

/// @return Twelve hexadecimal digits by which results tell one @p content from another.
std::string Fingerprint(const std::string& content);

/**
 * @ingroup charging
 * HMAC-SHA-256 under one key. With modelled cryptography a quick checksum under that key stands in
 * for it, which notices the changes that simulated cheats make but would not stop a real forger.
 */
class KeyedHash
{
  public:
    /**
     * @param secret The key. Simulated nodes keep secrets by not being given them, so a readable
     *               label does, and it keeps packet captures repeatable.
     * @param mode Whether the hash is real or modelled.
     */
    explicit KeyedHash(std::string secret, CryptoMode mode = CryptoMode::REAL);
    ~KeyedHash();

    /// @return The keyed hash of @p message.
    Digest Compute(const Bytes& message) const;

  private:
    struct Context;

    std::string m_secret;                       ///< The key
    std::optional<Digest> m_seed;               ///< Starts the checksum, if that stands in
    mutable std::unique_ptr<Context> m_context; ///< Keyed when first used
};

} // namespace ns3::charging

#endif // CHARGING_HASH_H
