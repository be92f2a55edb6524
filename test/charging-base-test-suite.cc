// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-listener.h"
#include "ns3/charging-scheduler.h"
#include "ns3/map-scheduler.h"
#include "ns3/traced-callback.h"

#include <random>

namespace ns3::charging::test
{

namespace
{

Suite g_suite("adhoc-charging-base");

CHARGING_TEST(TheTestsComparisonsConvertNothing)
{
    EXPECT(!AreEqual(uint64_t{2}, 2.5));
    EXPECT(!AreEqual(uint8_t{44}, 300));
    EXPECT(!AreEqual(UINT32_MAX, -1));
    EXPECT(!AreEqual(UINT64_MAX, -1));
    EXPECT(!AreEqual(true, 2));
    EXPECT(!AreEqual((int64_t{1} << 53) + 1, 9007199254740992.0));
    EXPECT(AreEqual(uint64_t{2}, 2.0));
    EXPECT(AreEqual(std::string("replay").c_str(), "replay"));
    EXPECT(!AreEqual(static_cast<const char*>(nullptr), "replay"));
    EXPECT(AreNear(1U, 2U, 1));
    EXPECT(!AreNear(std::nan(""), 0, 1));
}

void
Ignore(int)
{
}

CHARGING_TEST(AListenerStaysWhenAnotherCallbackIsDisconnected)
{
    int sum = 0;
    TracedCallback<int> source;
    source.ConnectWithoutContext(MakeListener([&sum](int value) { sum += value; }));
    source.ConnectWithoutContext(MakeCallback(&Ignore));
    source(1);
    source.DisconnectWithoutContext(MakeCallback(&Ignore));
    source(2);
    EXPECT_EQ(sum, 3);
}

CHARGING_TEST(TheSchedulerGivesEventsInTheOrderOfNs3sOwn)
{
    std::mt19937 random(3);
    const auto ours = CreateObject<TwoHeapScheduler>();
    const auto theirs = CreateObject<MapScheduler>();
    uint64_t now = 0;
    for (uint32_t uid = 1; uid < 5000; ++uid)
    {
        const uint64_t delays[] = {0, 1000, 50000000, 3000000000};
        const Scheduler::Event event{nullptr,
                                     {now + delays[random() % 4] * (random() % 5), uid, 0}};
        ours->Insert(event);
        theirs->Insert(event);
        if (random() % 10 == 0)
        {
            ours->Remove(event);
            theirs->Remove(event);
        }
        while (!theirs->IsEmpty() && (random() % 5 < 2 || uid == 4999))
        {
            const auto next = theirs->RemoveNext().key;
            now = next.m_ts;
            EXPECT_EQ(ours->PeekNext().key.m_uid, next.m_uid);
            EXPECT_EQ(ours->RemoveNext().key.m_uid, next.m_uid);
        }
        EXPECT_EQ(ours->IsEmpty(), theirs->IsEmpty());
    }
}

} // namespace

} // namespace ns3::charging::test
