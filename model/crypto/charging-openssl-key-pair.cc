// SPDX-License-Identifier: GPL-2.0-only

#include "charging-openssl-key-pair.h"

#include "charging-openssl.h"

#include <map>
#include <openssl/core_names.h>
#include <openssl/dsa.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

namespace ns3::charging
{

namespace
{

/// DER varies in length, which would make air time depend on the nonce. DSA's is the same as
/// ECDSA's.
Bytes
DerToRaw(const Bytes& der, int rawBytes)
{
    const uint8_t* next = der.data();
    const Owned<ECDSA_SIG> pair(d2i_ECDSA_SIG(nullptr, &next, static_cast<long>(der.size())),
                                ECDSA_SIG_free);
    const int half = rawBytes / 2;
    Bytes raw(rawBytes);
    RequireOpenSsl(pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair.get()), raw.data(), half) == half &&
                       BN_bn2binpad(ECDSA_SIG_get0_s(pair.get()), raw.data() + half, half) == half,
                   "decode its own signature");
    return raw;
}

Bytes
RawToDer(const Bytes& raw)
{
    const int half = static_cast<int>(raw.size() / 2);
    const Owned<ECDSA_SIG> pair(ECDSA_SIG_new(), ECDSA_SIG_free);
    RequireOpenSsl(pair && ECDSA_SIG_set0(pair.get(),
                                          BN_bin2bn(raw.data(), half, nullptr),
                                          BN_bin2bn(raw.data() + half, half, nullptr)),
                   "encode a signature");
    Bytes der(i2d_ECDSA_SIG(pair.get(), nullptr));
    uint8_t* next = der.data();
    i2d_ECDSA_SIG(pair.get(), &next);
    return der;
}

Owned<EVP_PKEY_CTX>
FindAlgorithm(const std::string& name)
{
    return {EVP_PKEY_CTX_new_from_name(nullptr, name.c_str(), nullptr), EVP_PKEY_CTX_free};
}

/// All nodes share one group, which is slow to find.
EVP_PKEY*
GenerateDsaKey(const Scheme& scheme)
{
    static std::map<std::string, Owned<EVP_PKEY>> groups;
    if (groups.count(scheme.name) == 0)
    {
        const auto context = FindAlgorithm("DSA");
        EVP_PKEY* group = nullptr;
        RequireOpenSsl(
            context && EVP_PKEY_paramgen_init(context.get()) == 1 &&
                EVP_PKEY_CTX_set_dsa_paramgen_bits(context.get(), scheme.modulusBits) == 1 &&
                EVP_PKEY_CTX_set_dsa_paramgen_q_bits(context.get(), 4 * scheme.signatureBytes) ==
                    1 &&
                EVP_PKEY_paramgen(context.get(), &group) == 1,
            "generate a DSA group");
        groups.try_emplace(scheme.name, group, EVP_PKEY_free);
    }
    const Owned<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new(groups.at(scheme.name).get(), nullptr),
                                      EVP_PKEY_CTX_free);
    EVP_PKEY* key = nullptr;
    return context && EVP_PKEY_keygen_init(context.get()) == 1 &&
                   EVP_PKEY_keygen(context.get(), &key) == 1
               ? key
               : nullptr;
}

EVP_PKEY*
GenerateKey(const Scheme& scheme)
{
    if (scheme.algorithm == "EC")
    {
        return EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", scheme.curve.c_str());
    }
    if (scheme.algorithm == "RSA")
    {
        return EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", size_t{scheme.modulusBits});
    }
    return scheme.algorithm == "DSA"
               ? GenerateDsaKey(scheme)
               : EVP_PKEY_Q_keygen(nullptr, nullptr, scheme.algorithm.c_str());
}

/// Three primes make a key several times as fast as two, and no verifier can tell the difference.
EVP_PKEY*
GenerateQuickRsaKey(const Scheme& scheme)
{
    const auto context = FindAlgorithm("RSA");
    EVP_PKEY* key = nullptr;
    return context && EVP_PKEY_keygen_init(context.get()) == 1 &&
                   EVP_PKEY_CTX_set_rsa_keygen_bits(context.get(), scheme.modulusBits) == 1 &&
                   EVP_PKEY_CTX_set_rsa_keygen_primes(context.get(), 3) == 1 &&
                   EVP_PKEY_keygen(context.get(), &key) == 1
               ? key
               : nullptr;
}

/// ECDSA, DSA and RSA (PKCS #1 v1.5) sign the SHA-256 digest, and SM2 its own SM3. Newer schemes
/// hash for themselves.
class OpenSslKeyPair : public KeyPair
{
  public:
    explicit OpenSslKeyPair(Scheme scheme)
        : m_scheme(std::move(scheme))
    {
    }

    Bytes Sign(const Bytes& message) override
    {
        const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
        size_t length = EVP_PKEY_get_size(Key());
        Bytes signature(length);
        RequireOpenSsl(
            context &&
                EVP_DigestSignInit(context.get(), nullptr, GetDigest(), nullptr, Key()) == 1 &&
                EVP_DigestSign(context.get(),
                               signature.data(),
                               &length,
                               message.data(),
                               message.size()) == 1,
            "sign");
        signature.resize(length);
        return IsPairOfScalars() ? DerToRaw(signature, static_cast<int>(m_scheme.signatureBytes))
                                 : signature;
    }

    bool Verify(const Bytes& message, const Bytes& signature) override
    {
        if (signature.size() != m_scheme.signatureBytes)
        {
            return false;
        }
        const Bytes encoded = IsPairOfScalars() ? RawToDer(signature) : signature;
        const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
        RequireOpenSsl(
            context &&
                EVP_DigestVerifyInit(context.get(), nullptr, GetDigest(), nullptr, Key()) == 1,
            "start a verification");
        const int verdict = EVP_DigestVerify(context.get(),
                                             encoded.data(),
                                             encoded.size(),
                                             message.data(),
                                             message.size());
        ERR_clear_error();
        return verdict == 1;
    }

    Bytes GetPublicKey() override
    {
        Bytes key(m_scheme.publicKeyBytes);
        if (m_scheme.modulusBits > 0)
        {
            BIGNUM* number = nullptr;
            EVP_PKEY_get_bn_param(Key(),
                                  m_scheme.algorithm == "RSA" ? OSSL_PKEY_PARAM_RSA_N
                                                              : OSSL_PKEY_PARAM_PUB_KEY,
                                  &number);
            const Owned<BIGNUM> owned(number, BN_free);
            RequireOpenSsl(number && BN_bn2binpad(number, key.data(), key.size()) > 0,
                           "write a public key");
            return key;
        }
        if (!m_scheme.curve.empty())
        {
            EVP_PKEY_set_utf8_string_param(Key(),
                                           OSSL_PKEY_PARAM_EC_POINT_CONVERSION_FORMAT,
                                           "compressed");
        }
        size_t length = 0;
        RequireOpenSsl(EVP_PKEY_get_octet_string_param(Key(),
                                                       OSSL_PKEY_PARAM_PUB_KEY,
                                                       key.data(),
                                                       key.size(),
                                                       &length) == 1 &&
                           length == key.size(),
                       "write a public key");
        return key;
    }

    std::string GetPublicKeyPem() override
    {
        const Owned<BIO> memory(BIO_new(BIO_s_mem()), BIO_free_all);
        RequireOpenSsl(memory && PEM_write_bio_PUBKEY(memory.get(), Key()) == 1,
                       "write a public key");
        char* text = nullptr;
        const auto length = static_cast<size_t>(BIO_get_mem_data(memory.get(), &text));
        return {text, length};
    }

  private:
    bool IsPairOfScalars() const
    {
        return !m_scheme.curve.empty() || m_scheme.algorithm == "DSA";
    }

    const EVP_MD* GetDigest() const
    {
        return m_scheme.algorithm == "SM2"                        ? EVP_get_digestbyname("SM3")
               : IsPairOfScalars() || m_scheme.algorithm == "RSA" ? EVP_sha256()
                                                                  : nullptr;
    }

    EVP_PKEY* Key()
    {
        if (!m_key)
        {
            // OpenSSL allows a third prime from 1024 bits on.
            const bool isQuick = m_scheme.algorithm == "RSA" && m_scheme.modulusBits >= 1024;
            m_key.reset(isQuick ? GenerateQuickRsaKey(m_scheme) : GenerateKey(m_scheme));
            RequireOpenSsl(m_key != nullptr, "generate a key");
        }
        return m_key.get();
    }

    Scheme m_scheme;
    Owned<EVP_PKEY> m_key{nullptr, EVP_PKEY_free};
};

} // namespace

Ptr<KeyPair>
MakeOpenSslKeyPair(const Scheme& scheme)
{
    return Create<OpenSslKeyPair>(scheme);
}

BareOperations
PrepareBareOperations(const Scheme& scheme)
{
    const Bytes digest(32, 1);
    if (scheme.algorithm != "EC" && scheme.modulusBits == 0)
    { // These take no digest, and a context serves one operation.
        const auto keys = MakeOpenSslKeyPair(scheme);
        return {[=] { keys->Sign(digest); },
                [=, signature = keys->Sign(digest)] {
                    RequireOpenSsl(keys->Verify(digest, signature), "verify");
                }};
    }
    const Owned<EVP_PKEY> key(GenerateKey(scheme), EVP_PKEY_free);
    const std::shared_ptr<EVP_PKEY_CTX> signer(EVP_PKEY_CTX_new(key.get(), nullptr),
                                               EVP_PKEY_CTX_free);
    const std::shared_ptr<EVP_PKEY_CTX> verifier(EVP_PKEY_CTX_new(key.get(), nullptr),
                                                 EVP_PKEY_CTX_free);
    RequireOpenSsl(signer && verifier && EVP_PKEY_sign_init(signer.get()) == 1 &&
                       EVP_PKEY_verify_init(verifier.get()) == 1,
                   "prepare a key");
    const auto signature = std::make_shared<Bytes>();
    const auto sign = [=, room = static_cast<size_t>(EVP_PKEY_get_size(key.get()))] {
        size_t length = room;
        signature->resize(room);
        RequireOpenSsl(
            EVP_PKEY_sign(signer.get(), signature->data(), &length, digest.data(), digest.size()) ==
                1,
            "sign");
        signature->resize(length);
    };
    sign();
    return {sign, [=] {
                RequireOpenSsl(EVP_PKEY_verify(verifier.get(),
                                               signature->data(),
                                               signature->size(),
                                               digest.data(),
                                               digest.size()) == 1,
                               "verify");
            }};
}

bool
HasOpenSslScheme(const Scheme& scheme)
{
    bool isThere = !scheme.algorithm.empty() && FindAlgorithm(scheme.algorithm);
    if (isThere && !scheme.curve.empty())
    { // Some distributions build OpenSSL without binary or small curves.
        const Owned<EC_GROUP> curve(EC_GROUP_new_by_curve_name(OBJ_sn2nid(scheme.curve.c_str())),
                                    EC_GROUP_free);
        isThere = curve != nullptr;
    }
    ERR_clear_error();
    return isThere;
}

std::string
GetOpenSslVersion()
{
    return std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING);
}

} // namespace ns3::charging
