// SPDX-License-Identifier: GPL-2.0-only

#include "charging-test.h"

#include "ns3/charging-listener.h"
#include "ns3/traced-callback.h"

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

} // namespace

} // namespace ns3::charging::test
