// SPDX-License-Identifier: GPL-2.0-only

#include "charging-extra-measures.h"

#include "ns3/charging-metric.h"
#include "ns3/charging-result.h"
#include "ns3/charging-series.h"

#include <cmath>

namespace ns3::charging
{

void
ExtraMeasures::AddOptions(Options& options)
{
    options
        .Add("series",
             "Add figures over time to the result, for intervals of so many seconds",
             m_series,
             1e6)
        .In("s");
}

Ptr<Series>
ExtraMeasures::Install(ChargingHelper& charging,
                       const NodeContainer& nodes,
                       Time start,
                       double seconds) const
{
    Ptr<Series> series;
    if (m_series)
    {
        if (seconds > *m_series * Series::MAX_INTERVALS || *m_series < 1e-6)
        {
            throw ConfigError("--series may divide the --duration and the --drain into at most "
                              "10,000 intervals; choose longer ones");
        }
        series = charging.EnableSeries(NanoSeconds(std::llround(*m_series * 1e9)), start);
    }
    for (uint16_t i = 0; i < TypeId::GetRegisteredN(); ++i)
    {
        const TypeId type = TypeId::GetRegistered(i);
        if (type.IsChildOf(Metric::GetTypeId()) && type.HasConstructor())
        {
            const std::string name = type.GetName();
            const auto metric = ObjectFactory(name).Create<Metric>();
            for (auto node = nodes.Begin(); node != nodes.End(); ++node)
            {
                metric->Watch(*node);
            }
            charging.AddMetric(ToSnakeCase(name.substr(name.rfind(':') + 1)),
                               [metric] { return metric->GetValue(); });
        }
    }
    return series;
}

} // namespace ns3::charging
