// SPDX-License-Identifier: GPL-2.0-only

#include "charging-key-pair.h"

#include "charging-hash.h"
#include "charging-openssl.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

namespace ns3::charging
{

namespace
{

/// A keyed digest, repeated to the length of the signature that it stands for.
class ModelledKeyPair : public KeyPair
{
  public:
    ModelledKeyPair(uint32_t signatureBytes, uint32_t owner)
        : m_signatureBytes(signatureBytes),
          m_hash("signing key of node " + std::to_string(owner))
    {
    }

    Bytes Sign(const Bytes& message) override
    {
        const Digest digest = m_hash.Compute(message);
        Bytes signature(m_signatureBytes);
        for (size_t i = 0; i < signature.size(); ++i)
        {
            signature[i] = digest[i % digest.size()];
        }
        return signature;
    }

    bool Verify(const Bytes& message, const Bytes& signature) override
    {
        return signature == Sign(message);
    }

    std::string GetPublicKeyPem() override
    {
        return "";
    }

  private:
    uint32_t m_signatureBytes;
    KeyedHash m_hash;
};

/// DER varies in length, which would make air time depend on the random nonce.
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

/// ECDSA, or RSA with PKCS #1 v1.5 padding, over SHA-256.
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
                EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, Key()) == 1 &&
                EVP_DigestSign(context.get(),
                               signature.data(),
                               &length,
                               message.data(),
                               message.size()) == 1,
            "sign");
        signature.resize(length);
        return IsEcdsa() ? DerToRaw(signature, static_cast<int>(m_scheme.signatureBytes))
                         : signature;
    }

    bool Verify(const Bytes& message, const Bytes& signature) override
    {
        if (signature.size() != m_scheme.signatureBytes)
        {
            return false;
        }
        const Bytes encoded = IsEcdsa() ? RawToDer(signature) : signature;
        const Owned<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
        RequireOpenSsl(
            context &&
                EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, Key()) == 1,
            "start a verification");
        const int verdict = EVP_DigestVerify(context.get(),
                                             encoded.data(),
                                             encoded.size(),
                                             message.data(),
                                             message.size());
        ERR_clear_error();
        return verdict == 1;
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
    bool IsEcdsa() const
    {
        return !m_scheme.curve.empty();
    }

    EVP_PKEY* Key()
    {
        if (!m_key)
        {
            m_key.reset(
                IsEcdsa()
                    ? EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", m_scheme.curve.c_str())
                    : EVP_PKEY_Q_keygen(nullptr, nullptr, "RSA", size_t{m_scheme.modulusBits}));
            RequireOpenSsl(m_key != nullptr, "generate a key");
        }
        return m_key.get();
    }

    Scheme m_scheme;
    Owned<EVP_PKEY> m_key{nullptr, EVP_PKEY_free};
};

} // namespace

Ptr<KeyPair>
KeyPair::Make(const Scheme& scheme, CryptoMode mode, uint32_t owner)
{
    if (mode == CryptoMode::REAL)
    {
        return Create<OpenSslKeyPair>(scheme);
    }
    return Create<ModelledKeyPair>(scheme.signatureBytes, owner);
}

bool
KeyPair::IsRealAvailable(const Scheme& scheme)
{
    if (scheme.curve.empty())
    {
        return scheme.modulusBits > 0;
    }
    // Some distributions build OpenSSL without binary curves.
    const Owned<EC_GROUP> curve(EC_GROUP_new_by_curve_name(OBJ_sn2nid(scheme.curve.c_str())),
                                EC_GROUP_free);
    ERR_clear_error();
    return curve != nullptr;
}

} // namespace ns3::charging
