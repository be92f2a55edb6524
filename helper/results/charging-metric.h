// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_METRIC_H
#define CHARGING_METRIC_H

#include "ns3/node.h"
#include "ns3/object.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A figure of an extension's own. The scenarios make one object of each subclass, and record its
 * value under its TypeId's name, with "LongestQueue" as "longest_queue".
 */
class Metric : public Object
{
  public:
    /// @return The object's TypeId.
    static TypeId GetTypeId();

    /// Called for each @p node once the network is built, to connect to its trace sources.
    virtual void Watch(Ptr<Node> node) = 0;

    /// @return The figure so far, or NaN if there is none.
    virtual double GetValue() const = 0;
};

} // namespace ns3::charging

#endif // CHARGING_METRIC_H
