// SPDX-License-Identifier: GPL-2.0-only

// Times this machine's libcrypto, and prints a cost table that --device takes.

#include "ns3/charging-cost-table.h"
#include "ns3/charging-error.h"
#include "ns3/charging-hash.h"
#include "ns3/charging-openssl-key-pair.h"
#include "ns3/charging-options.h"
#include "ns3/charging-stopwatch.h"

#include <iomanip>
#include <iostream>
#include <sstream>

using namespace ns3::charging;

namespace
{

std::vector<Scheme>
ChooseSchemes(const std::string& list)
{
    std::vector<Scheme> available;
    std::vector<std::string> names;
    std::vector<std::string> missing;
    for (const Scheme& scheme : GetKnownSchemes())
    {
        if (!scheme.securityBits) // Most sizes of RSA.
        {
            continue;
        }
        const bool isThere = HasOpenSslScheme(scheme);
        if (isThere)
        {
            available.push_back(scheme);
            names.push_back(scheme.name);
        }
        else if (!scheme.algorithm.empty())
        {
            missing.push_back(scheme.name);
        }
    }
    if (list.empty())
    {
        if (!missing.empty())
        {
            std::cerr << GetOpenSslVersion() << " lacks " << JoinNames(missing) << "\n";
        }
        return available;
    }
    std::vector<Scheme> chosen;
    std::set<std::string> seen;
    std::istringstream in(list);
    for (std::string name; std::getline(in, name, ',');)
    {
        const auto scheme = FindScheme(CanonicalScheme(name));
        if (!scheme || !HasOpenSslScheme(*scheme))
        {
            throw ConfigError("cannot time '" + name + "'; with " + GetOpenSslVersion() +
                              ", choose from " + JoinNames(names));
        }
        if (seen.insert(scheme->name).second)
        {
            chosen.push_back(*scheme);
        }
    }
    return chosen;
}

void
Measure(int argc, char* argv[])
{
    std::string list;
    double seconds = 0.3;
    Options options(__FILE__, "Time this machine's libcrypto, and print a cost table.");
    options.AddText("schemes", "Which, with commas; by default all that OpenSSL has", list);
    options.Add("seconds", "How long to time each operation", seconds, 0.001, 60).In("s");
    options.Parse(argc, argv);

    const auto schemes = ChooseSchemes(list);
    const std::string source = "measured with " + GetOpenSslVersion();
    std::cout << std::fixed << std::setprecision(6)
              << "scheme,sign_ms,verify_ms,sign_sd_ms,verify_sd_ms,source\n";
    for (const Scheme& scheme : schemes)
    {
        std::cerr << scheme.name << " ";
        const BareOperations operations = PrepareBareOperations(scheme);
        const HostTiming signing = TimeOnHost(operations.sign, seconds);
        const HostTiming verifying = TimeOnHost(operations.verify, seconds);
        std::cout << scheme.name << "," << signing.medianMs << "," << verifying.medianMs << ","
                  << signing.spreadMs << "," << verifying.spreadMs << "," << source << "\n";
    }
    const KeyedHash key("key");
    const Bytes link(21);
    const HostTiming hashing = TimeOnHost([&] { key.Compute(link); }, seconds);
    std::cerr << "hmac-sha256\n";
    std::cout << "hmac-sha256," << hashing.medianMs << ",," << hashing.spreadMs << ",," << source
              << "\n";
}

} // namespace

int
main(int argc, char* argv[])
{
    return RunProgram(Measure, argc, argv);
}
