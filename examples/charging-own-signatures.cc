// SPDX-License-Identifier: GPL-2.0-only

// Signatures in a protocol of your own, without charging or IP. A sensor signs a reading each
// second, and a gateway verifies it and stores it:
//
//     node 0 ---- node 1
//     sensor      gateway
//
// Only the lines marked "CPU" are new.

#include "ns3/core-module.h"
#include "ns3/cpu-helper.h"
#include "ns3/network-module.h"

#include <iostream>

using namespace ns3;

namespace
{

constexpr uint32_t READING_BYTES = 40;
std::string g_scheme = "ed25519";

void
SendReading(Ptr<NetDevice> link, uint32_t signatureBytes)
{
    const auto send = [=] {
        link->Send(Create<Packet>(READING_BYTES + signatureBytes), link->GetBroadcast(), 0);
    };
    if (!link->GetNode()->GetObject<charging::Cpu>()->Sign(g_scheme, READING_BYTES, send)) // CPU
    {
        std::cout << "the sensor is too busy\n";
    }
}

bool
ReceiveReading(Ptr<NetDevice> link, Ptr<const Packet>, uint16_t, const Address&)
{
    const auto cpu = link->GetNode()->GetObject<charging::Cpu>();
    return cpu->Verify(g_scheme, READING_BYTES, [cpu] { // CPU: each step waits for the one before.
        cpu->Spend("store", MilliSeconds(2), [] {
            std::cout << "stored at " << Simulator::Now().As(Time::MS) << "\n";
        });
    });
}

} // namespace

int
main(int argc, char* argv[])
try
{
    CommandLine cmd(__FILE__);
    cmd.Usage("Three signed readings from a microcontroller to a Raspberry Pi.");
    cmd.AddValue("scheme", "Signature scheme, such as ml-dsa-44", g_scheme);
    cmd.Parse(argc, argv);

    NodeContainer nodes(2);
    SimpleNetDeviceHelper link;
    link.SetDeviceAttribute("DataRate", StringValue("250kbps"));
    const NetDeviceContainer links = link.Install(nodes);
    links.Get(1)->SetReceiveCallback(MakeCallback(&ReceiveReading));

    CpuHelper cpus; // CPU: each node gets the times of its device.
    cpus.SetDevice("cortex-m4");
    cpus.Install(nodes.Get(0));
    cpus.SetDevice("pi4");
    cpus.Install(nodes.Get(1));

    const uint32_t signatureBytes = cpus.GetSignatureBytes(g_scheme); // CPU
    for (int second = 0; second < 3; ++second)
    {
        Simulator::Schedule(Seconds(second), &SendReading, links.Get(0), signatureBytes);
    }
    Simulator::Run();

    for (uint32_t i = 0; i < nodes.GetN(); ++i)
    {
        for (const auto& [label, total] : CpuHelper::GetWork(nodes.Get(i))) // CPU
        {
            std::cout << "node " << i << ", " << label << ": " << total.operations << " times, "
                      << total.time.As(Time::MS) << "\n";
        }
    }
    Simulator::Destroy();
    return 0;
}
catch (const charging::ConfigError& error) // CPU: a mistake, such as an unknown scheme.
{
    std::cerr << "error: " << error.what() << "\n";
    Simulator::Destroy();
    return 2;
}
