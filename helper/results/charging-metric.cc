// SPDX-License-Identifier: GPL-2.0-only

#include "charging-metric.h"

namespace ns3::charging
{

NS_OBJECT_ENSURE_REGISTERED(Metric);

TypeId
Metric::GetTypeId()
{
    static TypeId tid =
        TypeId("ns3::charging::Metric").SetParent<Object>().SetGroupName("Charging");
    return tid;
}

} // namespace ns3::charging
