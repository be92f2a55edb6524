// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-cost-table.h"
#include "ns3/charging-cpu.h"
#include "ns3/charging-scheme.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

#include <cmath>
#include <fstream>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-cost");

const std::string HEADER = "scheme,sign_ms,verify_ms\n";

std::string
Summarize(const std::string& text)
{
    const auto table = CostTable::Parse({"t.csv", text});
    std::ostringstream summary;
    for (const auto& cost : table->GetRows())
    {
        summary << cost.scheme << " " << cost.signMs.value_or(-1) << " "
                << cost.verifyMs.value_or(-1) << ";";
    }
    return summary.str();
}

Ptr<Cpu>
MakeCpu(const std::string& table)
{
    auto cpu = CreateObject<Cpu>();
    cpu->SetCostTable(CostTable::Parse({"t", table}));
    return cpu;
}

CHARGING_TEST(ZaurusHasTheStudysFigures)
{
    const auto table = CostTable::Load("zaurus");
    EXPECT_EQ(table->GetRows().size(), 11);
    EXPECT_EQ(table->GetSignatureCost("ecdsa-163").verifyMs.value_or(0), 17.9);
    EXPECT_EQ(table->GetSignatureCost("RSA 1536").signMs.value_or(0), 251.9);
    EXPECT(table->GetKeyedHashCost() == nullptr);
}

CHARGING_TEST(ACleanTableMayHaveCommentsQuotesAndAnyOrder)
{
    for (const char* text : {
             "scheme,sign_ms,verify_ms\nrsa-1024,1078.5,4.3",
             "#My \"PDA\r\nverify_ms,scheme,sign_ms\r\n\r\n# May\r\n4.3, RSA 1024 ,1.0785e3\r\n",
             "scheme,sign_ms,verify_ms,source\n\"rsa-1024\",1078.5,4.3,\"a, #2 \"\"c\"\"\"\n",
         })
    {
        Given(text);
        EXPECT_EQ(Summarize(text), "rsa-1024 1078.5 4.3;");
    }
    EXPECT_EQ(Summarize(HEADER + "'=a,1,"), "=a 1 -1;");
}

CHARGING_TEST(AFileMustBeInUtf8AndMayGoByAnotherName)
{
    const std::string path = CreateTempDirFilename("0123456789ab.csv");
    std::ofstream(path) << "\uFEFF# converted from: Zoë.txt\r\n" << HEADER << "a,1,2\n";
    EXPECT_EQ(CostTable::Load(path)->GetName(), "Zoë.txt");
    EXPECT_REFUSED(RequireNoInput(path), "which this program reads");
    for (const char* bytes :
         {"\xEB,1,2", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    {
        std::ofstream(path) << HEADER << bytes;
        EXPECT_REFUSED(CostTable::Load(path), "line 2: this is not text in UTF-8");
    }
}

CHARGING_TEST(AHybridHasBothTimesAndSizesAndTheGreaterStrength)
{
    const auto table = CostTable::Parse({"t",
                                         "scheme,sign_ms,verify_ms,sign_sd_ms,sign_mj\n"
                                         "rsa-2048,10,1,3,5\nml-dsa-65,2,0.5,4,"});
    const Cost& cost = table->GetSignatureCost("RSA2048+ML-DSA-65");
    EXPECT_EQ(cost.scheme, "rsa-2048+ml-dsa-65");
    EXPECT(cost.signMs == 12 && cost.verifyMs == 1.5 && cost.signSdMs == 5 && !cost.signMj);
    EXPECT(cost.signatureBytes == 256 + 3309 && cost.securityBits == 192);
    EXPECT_EQ(table->GetRows().size(), 2);
    for (const char* other : {"rsa-2048+rsa-2048", "rsa-2048+ed25519", "rsa-2048+"})
    {
        EXPECT_REFUSED(table->GetSignatureCost(other), "unknown scheme");
    }
}

CHARGING_TEST(SchemesAreKnownByTheirUsualNames)
{
    const std::pair<std::string, std::vector<std::string>> schemes[] = {
        {"ecdsa-256",
         {"P-256", "prime256v1", "secp256r1", "nistp256", "ECDSA (NIST P-256)", "ES256"}},
        {"ecdsa-521", {"ecdsap521", "ecdsa_secp521r1_sha512"}},
        {"ecdsa-233", {"B-233", "sect233r1"}},
        {"rsa-2048", {"RSA2048", "rsa 2048 bits"}},
        {"ed25519", {"Ed 25519", "EdDSA (Ed25519)", "EdDSA-25519"}},
        {"ml-dsa-44", {"mldsa44", "ML_DSA_44"}},
        {"fn-dsa-512", {"Falcon-512", "falcon512"}},
        {"ecdsa-brainpoolp256r1", {"brainpoolP256r1", "ECDSA-brainpool256r1"}},
        {"slh-dsa-sha2-128s", {"SLH_DSA_PURE_SHA2_128S"}},
        {"ecdsa-256+ml-dsa-44", {"P-256+ML-DSA-4x4"}},
        {"dilithium3", {"Dilithium 3", "CRYSTALS-Dilithium3"}},
    };
    for (const auto& [scheme, names] : schemes)
    {
        for (const auto& name : names)
        {
            Given(name);
            EXPECT_EQ(CanonicalScheme(name), scheme);
        }
    }
    for (const char* other : {"K-163", "EdDSA", "ECKCDSA-secp256r1", "SPHINCS+-SHA2-128s"})
    {
        Given(other);
        EXPECT(!FindScheme(CanonicalScheme(other)));
    }
    EXPECT_EQ(FindScheme("dilithium3").value_or(Scheme()).signatureBytes, 3293);
}

CHARGING_TEST(AnyOtherTableIsRefusedWithItsLineAndTheCommandThatHelps)
{
    const std::pair<std::string, std::string> cases[] = {
        {HEADER + "a,1,-2", "t.csv, line 2: verify_ms '-2' is not a number from 0"},
        {HEADER + "\na,nan,2", "line 3: sign_ms 'nan' is not a number"},
        {HEADER + "a,5 us,2", "'5 us' is not a number"},
        {HEADER + "a,\"2,500\",2", "'2,500' is not a number"},
        {HEADER + "a,1e9,2", "'1e9' is not a number"},
        {HEADER + "a,5,7,17,9", "one cell for each heading"},
        {HEADER + "a;5;17", "one cell for each heading"},
        {HEADER + "a,1,#N/A", "one cell for each heading"},
        {HEADER + "#REF!,1,2", "one cell for each heading"},
        {HEADER + "a,1,\"2", "one cell for each heading"},
        {HEADER + ",1,2", "a name of 1 to 100 bytes"},
        {HEADER, "ends before its first row"},
        {"scheme,sign_ms,sign_ms,verify_ms\n", "the headings must be"},
        {"scheme,sign_ms,verify_ms,sign_uj\na,1,2,3", "the headings must be"},
        {"scheme,sign_ms,verify_ms,signature_bytes\na,1,2,2.5", "not a whole number"},
    };
    EXPECT_REFUSED(Summarize(HEADER + "P-256,1,2\necdsa-256,1,2"), "two rows for ecdsa-256");
    for (const auto& bad : cases)
    {
        Given(bad.first);
        EXPECT_REFUSED(Summarize(bad.first), bad.second);
        EXPECT_REFUSED(Summarize(bad.first), "adhoc-charging convert 't.csv' --out CLEAN");
    }
}

CHARGING_TEST(AnEmptyFigureIsAnErrorOnlyWhenAskedFor)
{
    const auto parsed = CostTable::Parse({"t", HEADER + "rsa-512,1,\nrsa-704,1,2\nhmac-sha256,,1"});
    const CostTable& table = *parsed;
    EXPECT_EQ(table.GetSignatureCost("rsa-704").scheme, "rsa-704");
    EXPECT_REFUSED(table.GetSignatureCost("rsa-512"), "no verify_ms for rsa-512");
    EXPECT_REFUSED(table.GetSignatureCost("dsa"),
                   "unknown scheme 'dsa'; the table t has rsa-512, rsa-704");
    EXPECT_REFUSED(table.GetKeyedHashCost(), "no sign_ms for hmac-sha256");
}

CHARGING_TEST(CpuServesInOrderAndRefusesWhenFull)
{
    const auto cpu = MakeCpu(HEADER + "a,1,1");
    cpu->SetAttribute("CpuQueue", UintegerValue(2));
    std::ostringstream log;
    for (int ms : {30, 0, 10, 99})
    {
        const bool taken = cpu->Submit([&log, ms] {
            return Cpu::Work{{MilliSeconds(ms)}, [&log, ms] {
                                 log << ms << "@" << Simulator::Now().GetMilliSeconds() << " ";
                             }};
        });
        EXPECT_EQ(taken, ms != 99);
    }
    Simulator::Run();
    EXPECT_EQ(log.str(), "30@30 0@30 10@40 ");
    Simulator::Destroy();
}

CHARGING_TEST(TimesHaveTheTablesMeanSpreadAndCostPerByte)
{
    const auto cpu = MakeCpu(
        "scheme,sign_ms,verify_ms,sign_sd_ms,per_byte_us\na,10,2,3,0.5\nhmac-sha256,0.1,,,2");
    const Cost& cost = cpu->GetCostTable()->GetSignatureCost("a");
    EXPECT_EQ(cpu->Draw(Operation::VERIFY, cost, 100).time, MicroSeconds(2050));
    EXPECT_EQ(cpu->Draw(Operation::KEYED_HASH, cost, 10).time, MicroSeconds(120));

    cpu->AssignStreams(7);
    const Time first = cpu->Draw(Operation::SIGN, cost, 0).time;
    const int draws = 20000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < draws; ++i)
    {
        const double ms = cpu->Draw(Operation::SIGN, cost, 0).time.GetSeconds() * 1e3;
        sum += ms;
        squares += (ms - 10) * (ms - 10);
    }
    EXPECT_NEAR(sum / draws, 10, 0.1);
    EXPECT_NEAR(std::sqrt(squares / draws), 3, 0.1);

    const auto twin = CreateObject<Cpu>();
    twin->AssignStreams(7);
    EXPECT(twin->Draw(Operation::SIGN, cost, 0).time == first);
}

} // namespace

} // namespace ns3::charging::test
