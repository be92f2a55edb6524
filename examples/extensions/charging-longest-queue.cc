// SPDX-License-Identifier: GPL-2.0-only

// An extension that adds a metric to results, sweeps and plots:
//
//     ./run simulate line --extension examples/extensions/charging-longest-queue.cc --rate 100

#include "ns3/charging-cpu.h"
#include "ns3/charging-metric.h"

using namespace ns3;
using namespace ns3::charging;

/// The most jobs that have waited for any one CPU.
class LongestQueue : public Metric
{
  public:
    static TypeId GetTypeId()
    {
        static TypeId tid =
            TypeId("LongestQueue").SetParent<Metric>().AddConstructor<LongestQueue>();
        return tid;
    }

    void Watch(Ptr<Node> node) override
    {
        node->GetObject<Cpu>()->TraceConnectWithoutContext(
            "QueueLength",
            MakeCallback(&LongestQueue::OnChange, this));
    }

    double GetValue() const override
    {
        return m_longest;
    }

  private:
    void OnChange(uint32_t /* before */, uint32_t length)
    {
        m_longest = std::max(m_longest, length);
    }

    uint32_t m_longest{0};
};

NS_OBJECT_ENSURE_REGISTERED(LongestQueue);
