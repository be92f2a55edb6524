// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_HASH_H
#define CHARGING_HASH_H

#include "ns3/charging-bytes.h"

#include <array>
#include <memory>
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
 * HMAC-SHA-256 under one key.
 */
class KeyedHash
{
  public:
    /**
     * @param secret The key. Simulated nodes keep secrets by not being given them, so a readable
     *               label does, and it keeps packet captures repeatable.
     */
    explicit KeyedHash(std::string secret);
    ~KeyedHash();

    /// @return The keyed hash of @p message.
    Digest Compute(const Bytes& message) const;

  private:
    struct Context;

    std::string m_secret;                       ///< The key
    mutable std::unique_ptr<Context> m_context; ///< Keyed when first used
};

} // namespace ns3::charging

#endif // CHARGING_HASH_H
