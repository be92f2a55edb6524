// SPDX-License-Identifier: GPL-2.0-only

#include "charging-hash.h"

#include "charging-openssl.h"

#include <cstring>
#include <iomanip>
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <sstream>

namespace ns3::charging
{

namespace
{

/// A one-to-one map that spreads each bit of @p value over the whole. Both factors are odd.
uint64_t
Scramble(uint64_t value)
{
    value = (value ^ value >> 31) * 0x9E3779B97F4A7C15;
    value = (value ^ value >> 29) * 0xD6E8FEB86659FD93;
    return value ^ value >> 32;
}

/// Each step is one-to-one, so a change within one word of @p message always shows. Any other goes
/// unnoticed with a chance of about 2^-64.
Digest
Checksum(const Digest& seed, const Bytes& message)
{
    std::array<uint64_t, 4> words{};
    std::memcpy(words.data(), seed.data(), seed.size());
    uint64_t state = Scramble(words[0] + message.size());
    const auto takeIn = [&](size_t at, size_t bytes) {
        uint64_t word = 0;
        std::memcpy(&word, &message[at], bytes);
        state = Scramble(state ^ word);
    };
    const size_t rest = message.size() % sizeof(state);
    for (size_t at = 0; at < message.size() - rest; at += sizeof(state))
    {
        takeIn(at, sizeof(state)); // With a constant size, the copy is one instruction.
    }
    if (rest > 0)
    {
        takeIn(message.size() - rest, rest);
    }
    for (uint64_t& word : words)
    {
        word = Scramble(state + word);
    }
    Digest digest{};
    std::memcpy(digest.data(), words.data(), digest.size());
    return digest;
}

} // namespace

Digest
Sha256(const Bytes& message)
{
    // Fetching an algorithm costs more than hashing a packet, so it is done once.
    static const Owned<EVP_MD> algorithm(EVP_MD_fetch(nullptr, "SHA256", nullptr), EVP_MD_free);
    static const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Digest digest{};
    RequireOpenSsl(algorithm && context &&
                       EVP_DigestInit_ex(context.get(), algorithm.get(), nullptr) &&
                       EVP_DigestUpdate(context.get(), message.data(), message.size()) &&
                       EVP_DigestFinal_ex(context.get(), digest.data(), nullptr),
                   "compute SHA-256");
    return digest;
}

std::string
Fingerprint(const std::string& content)
{
    const Digest digest = Sha256({content.begin(), content.end()});
    std::ostringstream hex;
    for (size_t i = 0; i < 6; ++i)
    {
        hex << std::hex << std::setw(2) << std::setfill('0') << +digest[i];
    }
    return hex.str();
}

/// OpenSSL's state for one key.
struct KeyedHash::Context
{
    explicit Context(const std::string& secret)
    {
        static const Owned<EVP_MAC> algorithm(EVP_MAC_fetch(nullptr, "HMAC", nullptr),
                                              EVP_MAC_free);
        RequireOpenSsl(algorithm != nullptr, "load HMAC");
        mac.reset(EVP_MAC_CTX_new(algorithm.get()));
        char digestName[] = "SHA256";
        const OSSL_PARAM parameters[] = {
            OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, digestName, 0),
            OSSL_PARAM_construct_end()};
        RequireOpenSsl(mac && EVP_MAC_init(mac.get(),
                                           reinterpret_cast<const uint8_t*>(secret.data()),
                                           secret.size(),
                                           parameters),
                       "key an HMAC");
    }

    Owned<EVP_MAC_CTX> mac{nullptr, EVP_MAC_CTX_free}; ///< Holds the key
};

KeyedHash::KeyedHash(std::string secret, CryptoMode mode)
    : m_secret(std::move(secret))
{
    if (mode != CryptoMode::REAL)
    {
        m_seed = Sha256({m_secret.begin(), m_secret.end()});
    }
}

KeyedHash::~KeyedHash() = default;

Digest
KeyedHash::Compute(const Bytes& message) const
{
    if (m_seed)
    {
        return Checksum(*m_seed, message);
    }
    if (!m_context)
    {
        m_context = std::make_unique<Context>(m_secret);
    }
    // Restarting without the key is cheaper, but OpenSSL 3.0.0 to 3.0.2 then skip the restart.
    const bool canRestart = OpenSSL_version_num() >= 0x30000030;
    const auto* key = canRestart ? nullptr : reinterpret_cast<const uint8_t*>(m_secret.data());
    EVP_MAC_CTX* mac = m_context->mac.get();
    Digest digest{};
    size_t length = 0;
    RequireOpenSsl(EVP_MAC_init(mac, key, key ? m_secret.size() : 0, nullptr) &&
                       EVP_MAC_update(mac, message.data(), message.size()) &&
                       EVP_MAC_final(mac, digest.data(), &length, digest.size()),
                   "compute an HMAC");
    return digest;
}

} // namespace ns3::charging
