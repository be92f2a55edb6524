// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-certificate.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-key-pair.h"

#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <set>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-crypto");

const Bytes MESSAGE{'a', 'b', 'c'};

std::vector<Scheme>
GetSchemes()
{
    std::vector<Scheme> schemes;
    for (const Scheme& scheme : GetKnownSchemes())
    { // Large keys and SLH-DSA's small signatures take seconds, and RSA's other sizes add nothing.
        const bool isSlow = scheme.modulusBits > 2240 || scheme.name.back() == 's';
        const bool isInEveryOpenSsl =
            !scheme.algorithm.empty() && scheme.algorithm.find("-DSA") == std::string::npos;
        if (scheme.securityBits && !isSlow &&
            (isInEveryOpenSsl || KeyPair::IsRealAvailable(scheme)))
        {
            schemes.push_back(scheme);
        }
    }
    return schemes;
}

template <typename Container>
std::string
ToHex(const Container& bytes)
{
    std::ostringstream text;
    for (int byte : bytes)
    {
        text << std::hex << std::setw(2) << std::setfill('0') << byte;
    }
    return text.str();
}

/// Written apart from the module's own conversion, which is under test.
Bytes
ToDer(const Bytes& raw)
{
    Bytes der;
    const auto half = static_cast<ptrdiff_t>(raw.size() / 2);
    for (auto start : {raw.begin(), raw.begin() + half})
    {
        Bytes integer(start, start + half);
        integer.insert(integer.begin(), 0);
        while (integer.size() > 1 && integer[0] == 0 && integer[1] < 0x80)
        {
            integer.erase(integer.begin());
        }
        AppendBytes(der, Bytes{0x02, static_cast<uint8_t>(integer.size())});
        AppendBytes(der, integer);
    }
    Bytes sequence = der.size() < 0x80 ? Bytes{0x30} : Bytes{0x30, 0x81};
    sequence.push_back(der.size());
    AppendBytes(sequence, der);
    return sequence;
}

template <typename Container>
void
Save(const std::string& path, const Container& bytes)
{
    std::ofstream(path, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

bool
Succeeds(const std::string& command)
{
    // NOLINTNEXTLINE(bugprone-command-processor): the openssl command is the point of the test.
    return std::system(command.c_str()) == 0;
}

CHARGING_TEST(HashesGiveThePublishedTestVectors)
{
    EXPECT_EQ(ToHex(Sha256(MESSAGE)),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    const std::string text = "what do ya want for nothing?"; // RFC 4231, case 2
    const KeyedHash hash("Jefe");
    for (int use = 0; use < 2; ++use)
    {
        EXPECT_EQ(ToHex(hash.Compute({text.begin(), text.end()})),
                  "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }
}

CHARGING_TEST(BothModesAcceptOnlyTheOwnersExactSignature)
{
    auto schemes = GetSchemes();
    schemes.push_back(FindScheme("ed25519+ecdsa-256").value());
    for (const auto& scheme : schemes)
    {
        for (auto mode : {CryptoMode::REAL, CryptoMode::MODELLED})
        {
            Given(scheme.name, mode == CryptoMode::REAL ? "real" : "modelled");
            const auto keys = KeyPair::Make(scheme, mode, 1);
            const Bytes signature = keys->Sign(MESSAGE);
            EXPECT_EQ(signature.size(), scheme.signatureBytes);
            EXPECT_EQ(keys->GetPublicKey().size(), scheme.publicKeyBytes);
            EXPECT(keys->Verify(MESSAGE, signature));
            EXPECT(!keys->Verify({'a', 'b', 'b'}, signature));
            EXPECT(!keys->Verify(MESSAGE, Bytes(signature.size())));
            EXPECT(!keys->Verify(MESSAGE, {signature.begin(), signature.end() - 1}));
            EXPECT(!KeyPair::Make(scheme, mode, 2)->Verify(MESSAGE, signature));
            for (size_t at : {size_t{0}, signature.size() / 2, signature.size() - 1})
            {
                Bytes altered = signature;
                altered[at] ^= 1;
                EXPECT(!keys->Verify(MESSAGE, altered));
            }
        }
    }
}

CHARGING_TEST(TheOpensslCommandVerifiesOurSignatures)
{
    const std::string stem = CreateTempDirFilename("openssl");
    for (const auto& scheme : GetSchemes())
    {
        const bool isDer = !scheme.curve.empty() || scheme.algorithm == "DSA";
        const std::string command = "openssl pkeyutl -verify -rawin -pubin -inkey '" + stem +
                                    ".pem' -sigfile '" + stem + ".sig' -in '" + stem + ".msg'" +
                                    (scheme.algorithm == "SM2"            ? " -digest sm3"
                                     : isDer || scheme.algorithm == "RSA" ? " -digest sha256"
                                                                          : "") +
                                    " >/dev/null 2>&1";
        Given(scheme.name, command);
        const auto keys = KeyPair::Make(scheme, CryptoMode::REAL, 1);
        const Bytes signature = keys->Sign(MESSAGE);
        Save(stem + ".pem", keys->GetPublicKeyPem());
        Save(stem + ".sig", isDer ? ToDer(signature) : signature);
        Save(stem + ".msg", MESSAGE);
        EXPECT(Succeeds(command));
        Save(stem + ".msg", Bytes{'a', 'b', 'b'});
        EXPECT(!Succeeds(command));
    }
}

CHARGING_TEST(ACurveThatOpensslLacksIsNoticed)
{
    EXPECT(KeyPair::IsRealAvailable({"x", 64, 33, 128, "EC", "prime256v1"}));
    EXPECT(!KeyPair::IsRealAvailable({"x", 64, 33, 128, "EC", "no-such-curve"}));
    EXPECT(!KeyPair::IsRealAvailable({"x", 64, 33, 128, "no-such-algorithm"}));
}

CHARGING_TEST(NoByteOfACertificateCanChange)
{
    const Scheme scheme = FindScheme("ecdsa-163").value();
    const auto issuer = KeyPair::Make(scheme, CryptoMode::REAL, 1);
    const auto keys = KeyPair::Make(scheme, CryptoMode::REAL, 2);
    const Bytes bytes = Certificate::Issue(scheme, *issuer, "10.0.0.1", *keys, Hours(2)).bytes;
    const Certificate read = Certificate::Parse(bytes).value();
    EXPECT_EQ(bytes.size(), 18 + 22 + 42);
    EXPECT_EQ(read.subject, Ipv4Address("10.0.0.1"));
    EXPECT_EQ(read.expiry, Hours(2));
    EXPECT(read.IsSignedBy(*issuer, scheme));
    EXPECT(!read.IsSignedBy(*keys, scheme));
    for (size_t at = 0; at < bytes.size(); ++at)
    {
        Given("byte", at);
        Bytes altered = bytes;
        altered[at] ^= 0x80;
        const auto certificate = Certificate::Parse(altered);
        EXPECT(!certificate || !certificate->IsSignedBy(*issuer, scheme));
    }
}

CHARGING_TEST(AModelledKeyedHashDependsOnItsKeyAndOnEveryBit)
{
    const KeyedHash key("one", CryptoMode::MODELLED);
    std::set<Bytes> links;
    const auto isNew = [&links](const Digest& digest) {
        return links.emplace(digest.begin(), digest.begin() + 16).second;
    };
    for (size_t size = 0; size < 30; ++size)
    {
        Bytes message(size);
        EXPECT(key.Compute(message) == KeyedHash("one", CryptoMode::MODELLED).Compute(message));
        EXPECT(isNew(key.Compute(message)));
        EXPECT(isNew(KeyedHash("two", CryptoMode::MODELLED).Compute(message)));
        for (size_t bit = 0; bit < 8 * size; ++bit)
        {
            Bytes changed = message;
            changed[bit / 8] ^= 1 << bit % 8;
            EXPECT(isNew(key.Compute(changed)));
        }
    }
}

} // namespace

} // namespace ns3::charging::test
