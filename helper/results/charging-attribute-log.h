// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_ATTRIBUTE_LOG_H
#define CHARGING_ATTRIBUTE_LOG_H

#include "charging-json.h"

#include "ns3/node.h"
#include "ns3/nstime.h"

#include <map>
#include <memory>
#include <set>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Remembers the attributes with which each node's charging started.
 *
 * A result has one value for each setting, but a script can set an attribute on some nodes only, or
 * during the run. This class finds such attributes, so that the result can say so.
 */
class AttributeLog
{
  public:
    /// Values by the attribute's key in results.
    using Values = std::map<std::string, Json>;

    /// @return The attributes that the subclasses of Protocol add to @p protocol, such as prices.
    static Values ReadOwn(const Object& protocol);

    /// Note the attributes of @p node, whose simulation starts now.
    /// @return Whether it is the first node, or differs from that.
    /// @throws ConfigError if it differs from the first node in a network-wide attribute.
    bool Start(Ptr<Node> node);

    /// Note that an attribute of the started @p node has been set, as it may be set back later.
    void NoteChange(const Node& node);

    /// If any attribute varies, name it in the `config` of @p result, and list each node's values.
    void AddVaried(Json& result) const;

  private:
    /// A node that has started.
    struct Entry
    {
        Ptr<Node> node;                       ///< The node
        Time start;                           ///< When it did
        std::shared_ptr<const Values> values; ///< With what; shared by nodes that are alike
    };

    /// Refuse or warn, if @p node with @p values differs from the first in what nodes must agree
    /// on.
    void CheckAgainstFirst(const Node& node, const Values& values);

    /// @return The keys of the attributes that differ between nodes, or have changed.
    std::set<std::string> FindVaried() const;

    /// Print @p warning, unless there has been one about the attribute @p key.
    void WarnOnce(const std::string& key, const std::string& warning) const;

    std::map<uint32_t, Entry> m_nodes;        ///< By id
    std::set<std::string> m_changed;          ///< The keys of the changes that were noted
    mutable std::set<std::string> m_warnedOf; ///< The keys of the warnings
};

} // namespace ns3::charging

#endif // CHARGING_ATTRIBUTE_LOG_H
