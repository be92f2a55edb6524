// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-hash.h"
#include "ns3/charging-key-pair.h"

#include <cstdlib>
#include <fstream>
#include <iomanip>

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
    for (const char* name : {"ecdsa-113",
                             "ecdsa-131",
                             "ecdsa-163",
                             "ecdsa-193",
                             "ecdsa-233",
                             "ecdsa-256",
                             "ecdsa-384",
                             "rsa-512",
                             "rsa-704",
                             "rsa-1024",
                             "rsa-1536",
                             "rsa-2240"})
    {
        schemes.push_back(FindScheme(name).value_or(Scheme{}));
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
    Bytes der{0x30, 0};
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
    der[1] = der.size() - 2;
    return der;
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
    for (const auto& scheme : GetSchemes())
    {
        for (auto mode : {CryptoMode::REAL, CryptoMode::MODELLED})
        {
            Given(scheme.name, mode == CryptoMode::REAL ? "real" : "modelled");
            const auto keys = KeyPair::Make(scheme, mode, 1);
            const Bytes signature = keys->Sign(MESSAGE);
            EXPECT_EQ(signature.size(), scheme.signatureBytes);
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
    const std::string command = "openssl dgst -sha256 -verify '" + stem + ".pem' -signature '" +
                                stem + ".sig' '" + stem + ".msg' >/dev/null 2>&1";
    for (const auto& scheme : GetSchemes())
    {
        Given(scheme.name, command);
        const auto keys = KeyPair::Make(scheme, CryptoMode::REAL, 1);
        const Bytes signature = keys->Sign(MESSAGE);
        Save(stem + ".pem", keys->GetPublicKeyPem());
        Save(stem + ".sig", scheme.curve.empty() ? signature : ToDer(signature));
        Save(stem + ".msg", MESSAGE);
        EXPECT(Succeeds(command));
        Save(stem + ".msg", Bytes{'a', 'b', 'b'});
        EXPECT(!Succeeds(command));
    }
}

CHARGING_TEST(ACurveThatOpensslLacksIsNoticed)
{
    EXPECT(KeyPair::IsRealAvailable({"x", 64, 128, "prime256v1"}));
    EXPECT(!KeyPair::IsRealAvailable({"x", 64, 128, "no-such-curve"}));
}

} // namespace

} // namespace ns3::charging::test
