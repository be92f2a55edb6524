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

#include <algorithm>
#include <iostream>

namespace ns3::charging
{

namespace
{

/// Call @p visit with each comparable attribute of @p object, and the class that declares it.
template <typename Visit>
void
ForEachAttribute(const Object& object, Visit visit)
{
    for (TypeId type = object.GetInstanceTypeId(); type != Object::GetTypeId();
         type = type.GetParent())
    {
        for (size_t i = 0; i < type.GetAttributeN(); ++i)
        {
            const auto attribute = type.GetAttribute(i);
            const auto* checker = PeekPointer(attribute.checker);
            if (attribute.accessor->HasGetter() && attribute.accessor->HasSetter() &&
                !dynamic_cast<const PointerChecker*>(checker) &&
                !dynamic_cast<const ObjectPtrContainerChecker*>(checker))
            {
                visit(attribute, type);
            }
        }
    }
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

AttributeLog::Values
ReadNode(const Node& node)
{
    AttributeLog::Values values;
    for (const auto& part : ListParts(node))
    {
        values.merge(AttributeLog::Read(*part));
    }
    return values;
}

} // namespace

AttributeLog::Values
AttributeLog::Read(const Object& object)
{
    Values values;
    ForEachAttribute(object, [&](const TypeId::AttributeInformation& attribute, TypeId) {
        const auto value = attribute.checker->Create();
        attribute.accessor->Get(&object, *value);
        values[ToSnakeCase(attribute.name)] = ValueToJson(*value, attribute.checker);
    });
    return values;
}

bool
AttributeLog::Start(Ptr<Node> node)
{
    Values values = ReadNode(*node);
    const bool isNew = m_nodes.empty() || values != *m_nodes.begin()->second.second;
    if (isNew && !m_nodes.empty())
    {
        CheckAgainstFirst(*node, values);
    }
    m_nodes[node->GetId()] = {node,
                              isNew ? std::make_shared<const Values>(std::move(values))
                                    : m_nodes.begin()->second.second};
    return isNew;
}

void
AttributeLog::CheckAgainstFirst(const Node& node, const Values& values)
{
    const auto& [firstId, first] = *m_nodes.begin();
    const std::string nodes =
        "nodes " + std::to_string(firstId) + " and " + std::to_string(node.GetId());
    const Values& firstValues = *first.second;
    for (const auto& part : ListParts(node))
    {
        bool declaresItsPrices = false;
        std::vector<std::string> differing;
        ForEachAttribute(*part, [&](const TypeId::AttributeInformation& attribute, TypeId type) {
            const std::string key = ToSnakeCase(attribute.name);
            const std::string name = type.GetName() + "::" + attribute.name;
            const bool differs = values.at(key) != firstValues.at(key);
            const bool isNetworkWide = IsNetworkWide(*attribute.accessor);
            if (differs && isNetworkWide)
            {
                throw ConfigError(nodes + " differ in " + name +
                                  ", of which a network has one value; set it on all nodes alike");
            }
            declaresItsPrices |= isNetworkWide;
            if (differs && type != Protocol::GetTypeId() && type.IsChildOf(Protocol::GetTypeId()))
            {
                differing.push_back(name);
            }
        });
        for (const auto& name : differing)
        {
            if (!declaresItsPrices && m_warnedOf.insert(name).second)
            {
                std::cerr << "warning: " << nodes << " differ in " << name
                          << "; if the operator reads it, it takes the first one's\n";
            }
        }
    }
}

std::set<std::string>
AttributeLog::FindVaried() const
{
    std::set<std::string> varied;
    for (const auto& [id, entry] : m_nodes)
    {
        for (const auto& [key, now] : ReadNode(*entry.first))
        {
            const Json& first = m_nodes.begin()->second.second->at(key);
            if (now != first || entry.second->at(key) != first)
            {
                varied.insert(key);
            }
        }
    }
    return varied;
}

void
AttributeLog::AddVaried(Json& result) const
{
    const auto varied = FindVaried();
    if (varied.empty())
    {
        return;
    }
    std::string keys;
    for (const auto& key : varied)
    {
        result["config"][key] = m_nodes.begin()->second.second->at(key);
        keys += (keys.empty() ? "" : " ") + key;
    }
    result["config"]["varied"] = keys;
    result["varied"] = Json::Array();
    for (const auto& [id, entry] : m_nodes)
    {
        const Values now = ReadNode(*entry.first);
        Json row;
        row["id"] = id;
        for (const auto& key : varied)
        {
            row["at_start"][key] = entry.second->at(key);
            row["at_end"][key] = now.at(key);
        }
        result["varied"].Append(row);
    }
}

} // namespace ns3::charging
