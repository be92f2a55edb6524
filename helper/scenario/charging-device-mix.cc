// SPDX-License-Identifier: GPL-2.0-only

#include "charging-device-mix.h"

#include "ns3/charging-node-picker.h"
#include "ns3/charging-traveller.h"
#include "ns3/cpu-helper.h"

#include <iostream>
#include <map>

namespace ns3::charging
{

namespace
{

/// A "+" that no WHO follows is part of a file's name.
std::vector<std::string>
SplitEntries(const std::string& list)
{
    std::vector<std::string> entries(1);
    for (size_t i = 0; i < list.size(); ++i)
    {
        const size_t end = list.find_first_not_of("0123456789.% ", i + 1);
        if (list[i] == '+' && end > i + 1 && end != std::string::npos && list[end] == ':')
        {
            entries.emplace_back();
        }
        else
        {
            entries.back() += list[i];
        }
    }
    return entries;
}

void
InstallDevice(const NodeContainer& nodes, const std::string& device)
{
    CpuHelper cpus;
    cpus.SetDevice(device);
    cpus.Install(nodes);
}

} // namespace

std::vector<std::string>
InstallDeviceMix(const NodeContainer& nodes,
                 const NodeContainer& accessPoints,
                 const std::string& list,
                 int64_t stream)
{
    std::map<std::string, NodeContainer> byDevice;
    for (auto node = nodes.Begin(); node != nodes.End(); ++node)
    {
        if (const auto traveller = (*node)->GetObject<Traveller>();
            traveller && !traveller->GetItinerary().device.empty())
        {
            byDevice[traveller->GetItinerary().device].Add(*node);
        }
    }
    for (const auto& [device, some] : byDevice)
    {
        InstallDevice(some, device);
    }
    if (list == "none")
    {
        return {};
    }
    if (!byDevice.empty())
    {
        throw ConfigError("the layout has a column device, which takes the place of --device-mix");
    }
    NodePicker picker(nodes, accessPoints, stream);
    std::vector<std::string> entries = SplitEntries(list);
    for (std::string& entry : entries)
    {
        const size_t colon = entry.find(':');
        const auto picked = picker.Pick(entry,
                                        "--device-mix must be NODE:DEVICE",
                                        "--device-mix " + entry +
                                            " would give a node a second device; name single nodes "
                                            "first, and leave the last share to --device");
        InstallDevice(picked, entry.substr(colon + 1));
        entry = entry.substr(0, colon + 1) + CostTable::Load(entry.substr(colon + 1))->GetName();
        if (picked.GetN() == 0 && std::stod(entry) > 0)
        {
            std::cerr << "warning: --device-mix " << entry << " is less than half a node\n";
        }
    }
    return entries;
}

} // namespace ns3::charging
