// SPDX-License-Identifier: GPL-2.0-only

// An extension: a signing policy and a cheat for the built-in scenarios. It has no main function.
// Copy it to mine.cc, and try:
//
//     ./run simulate line --extension mine.cc --signing Audit --sign-every 5 --cheat 2:Skimmer

#include "ns3/charging-behaviour.h"
#include "ns3/charging-signing-policy.h"
#include "ns3/double.h"
#include "ns3/simulator.h"
#include "ns3/uinteger.h"

using namespace ns3;
using namespace ns3::charging;

/// A policy that signs every l-th packet, and during the first part of each second all of them.
class Audit : public SigningPolicy
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("Audit") // The name for --signing.
                                .SetParent<SigningPolicy>()
                                .AddConstructor<Audit>()
                                .AddAttribute("Share",
                                              "The part of each second in which all is signed.",
                                              DoubleValue(0.5),
                                              MakeDoubleAccessor(&Audit::m_share),
                                              MakeDoubleChecker<double>(0, 1));
        return tid;
    }

    bool IsDue(const Flow& flow, uint32_t sinceSignature) const override
    {
        const bool isAudited = Simulator::Now() % Seconds(1) < Seconds(m_share);
        return isAudited || SigningPolicy::IsDue(flow, sinceSignature);
    }

  private:
    double m_share{0};
};

NS_OBJECT_ENSURE_REGISTERED(Audit);

/// A relay that saves itself the work on every n-th packet of a flow.
class Skimmer : public Behaviour
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid = TypeId("Skimmer") // The name for --cheat.
                                .SetParent<Behaviour>()
                                .AddConstructor<Skimmer>()
                                .AddAttribute("Every",
                                              "It drops one packet in so many.",
                                              UintegerValue(10),
                                              MakeUintegerAccessor(&Skimmer::m_every),
                                              MakeUintegerChecker<uint32_t>(1));
        return tid;
    }

    DropReason Consider(Datagram& datagram) override
    {
        return datagram.header.sequence % m_every == 0 ? "skimmed" : nullptr;
    }

  private:
    uint32_t m_every{1};
};

NS_OBJECT_ENSURE_REGISTERED(Skimmer);
