// SPDX-License-Identifier: GPL-2.0-only

#include "charging-attribute-log.h"

#include "charging-result.h"

#include "ns3/charging-accessors.h"
#include "ns3/charging-error.h"
#include "ns3/charging-layer.h"
#include "ns3/charging-membership.h"
#include "ns3/charging-uplink.h"
#include "ns3/object-ptr-container.h"
#include "ns3/pointer.h"
#include "ns3/simulator.h"

#include <algorithm>
#include <iostream>

namespace ns3::charging
{

namespace
{

/// An attribute whose values can be compared.
struct Comparable
{
    TypeId::AttributeInformation information; ///< What ns-3 knows of it
    TypeId owner;                             ///< The class that declares it
    std::string key;                          ///< Its name in results
};

/// @return Those of @p object. They are kept, since asking ns-3 for each node is slow.
const std::vector<Comparable>&
ListComparable(const Object& object)
{
    static std::map<TypeId, std::vector<Comparable>> known;
    const auto [entry, isNew] = known.try_emplace(object.GetInstanceTypeId());
    for (const auto& [type, attribute] : ListAttributes(isNew ? entry->first : Object::GetTypeId()))
    {
        const auto* checker = PeekPointer(attribute.checker);
        if (attribute.accessor->HasGetter() && attribute.accessor->HasSetter() &&
            !dynamic_cast<const PointerChecker*>(checker) &&
            !dynamic_cast<const ObjectPtrContainerChecker*>(checker))
        {
            entry->second.push_back({attribute, type, ToSnakeCase(attribute.name)});
        }
    }
    return entry->second;
}

/// @return The parts of @p node whose attributes are in results.
std::vector<Ptr<const Object>>
ListParts(const Node& node)
{
    std::vector<Ptr<const Object>> parts{node.GetObject<Protocol>(),
                                         node.GetObject<Cpu>(),
                                         node.GetObject<SigningPolicy>(),
                                         node.GetObject<Uplink>(),
                                         node.GetObject<Membership>(),
                                         node.GetObject<Layer>()};
    parts.erase(std::remove_if(parts.begin(), parts.end(), std::logical_not()), parts.end());
    return parts;
}

Json
ReadValue(const Object& object, const TypeId::AttributeInformation& attribute)
{
    const auto value = attribute.checker->Create();
    attribute.accessor->Get(&object, *value);
    return ValueToJson(*value, attribute.checker);
}

AttributeLog::Values
ReadNode(const Node& node)
{
    AttributeLog::Values values;
    for (const auto& part : ListParts(node))
    {
        for (const auto& [attribute, type, key] : ListComparable(*part))
        {
            values[key] = ReadValue(*part, attribute);
        }
    }
    return values;
}

} // namespace

AttributeLog::Values
AttributeLog::ReadOwn(const Object& protocol)
{
    Values values;
    for (const auto& [attribute, type, key] : ListComparable(protocol))
    {
        if (type != Protocol::GetTypeId())
        {
            values[key] = ReadValue(protocol, attribute);
        }
    }
    return values;
}

bool
AttributeLog::Start(Ptr<Node> node)
{
    Values values = ReadNode(*node);
    const bool isNew = m_nodes.empty() || values != *m_nodes.begin()->second.values;
    if (isNew && !m_nodes.empty())
    {
        CheckAgainstFirst(*node, values);
    }
    m_nodes[node->GetId()] = {node,
                              Simulator::Now(),
                              isNew ? std::make_shared<const Values>(std::move(values))
                                    : m_nodes.begin()->second.values};
    return isNew;
}

void
AttributeLog::CheckAgainstFirst(const Node& node, const Values& values)
{
    const std::string first = std::to_string(m_nodes.begin()->first);
    for (const auto& part : ListParts(node))
    {
        for (const auto& [attribute, type, key] : ListComparable(*part))
        {
            if (values.at(key) == m_nodes.begin()->second.values->at(key))
            {
                continue;
            }
            const std::string finding = "nodes " + first + " and " + std::to_string(node.GetId()) +
                                        " differ in " + type.GetName() + "::" + attribute.name;
            if (IsNetworkWide(*attribute.accessor))
            {
                throw ConfigError(finding +
                                  ", of which a network has one value; set it on all nodes alike");
            }
            if (DynamicCast<const Protocol>(part))
            {
                WarnOnce(key,
                         finding + ". Each node holds others to its own rules, and the operator "
                                   "takes those of one node");
            }
        }
    }
}

void
AttributeLog::NoteChange(const Node& node)
{
    Entry& entry = m_nodes.at(node.GetId());
    if (Simulator::Now() == entry.start) // No time has passed under the earlier value.
    {
        entry.values = std::make_shared<const Values>(ReadNode(node));
        return;
    }
    for (const auto& [key, now] : ReadNode(node))
    {
        if (now != entry.values->at(key))
        {
            m_changed.insert(key);
        }
    }
}

std::set<std::string>
AttributeLog::FindVaried() const
{
    std::set<std::string> varied = m_changed;
    for (const auto& [id, entry] : m_nodes)
    {
        for (const auto& [key, now] : ReadNode(*entry.node))
        {
            const Json& atStart = entry.values->at(key);
            if (now != atStart || atStart != m_nodes.begin()->second.values->at(key))
            {
                varied.insert(key);
            }
            if (now != atStart && m_changed.count(key) == 0) // It is in a class of the user's.
            {
                WarnOnce(key,
                         key + " was changed during the run; if the operator reads it, that has "
                               "kept the first value");
            }
        }
    }
    return varied;
}

void
AttributeLog::WarnOnce(const std::string& key, const std::string& warning) const
{
    if (m_warnedOf.insert(key).second)
    {
        std::cerr << "warning: " << warning << "\n";
    }
}

void
AttributeLog::AddVaried(Json& result) const
{
    const auto varied = FindVaried();
    if (varied.empty())
    {
        return;
    }
    for (const auto& key : varied)
    {
        result["config"][key] = m_nodes.begin()->second.values->at(key);
    }
    result["config"]["varied"] = JoinNames({varied.begin(), varied.end()}, " ");
    result["varied"] = Json::Array();
    for (const auto& [id, entry] : m_nodes)
    {
        const Values now = ReadNode(*entry.node);
        Json row;
        row["id"] = id;
        for (const auto& key : varied)
        {
            row["at_start"][key] = entry.values->at(key);
            row["at_end"][key] = now.at(key);
        }
        result["varied"].Append(row);
    }
}

} // namespace ns3::charging
