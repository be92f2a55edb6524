// SPDX-License-Identifier: GPL-2.0-only

#include "charging-option.h"

#include <algorithm>

namespace ns3::charging
{

Option::Option(const std::string& name,
               const std::string& help,
               const std::string& type,
               const Json& initial)
    : m_name(name),
      m_help(help),
      m_isSwitch(type == "switch"),
      m_isList(type == "list")
{
    m_schema["name"] = name;
    m_schema["type"] = type;
    m_schema["default"] = initial;
    for (const char* unknown : {"unit", "choices", "min", "max", "separator", "not_for_sweeps"})
    {
        m_schema[unknown] = Json();
    }
    m_schema["affects_uncharged"] = true;
    m_schema["help"] = help;
}

Option&
Option::Between(double min, double max)
{
    m_schema["min"] = min;
    m_schema["max"] = max;
    return *this;
}

std::string
Option::GetKey() const
{
    std::string key = m_name;
    std::replace(key.begin(), key.end(), '-', '_');
    return key;
}

Option&
Option::In(const std::string& unit)
{
    m_schema["unit"] = unit;
    return *this;
}

Option&
Option::OneOf(const std::vector<double>& numbers)
{
    m_schema["choices"] = Json::Array(numbers);
    return *this;
}

Option&
Option::OneOf(const std::vector<std::string>& words)
{
    m_schema["choices"] = Json::Array(words);
    return *this;
}

Option&
Option::OnlyWithCharging()
{
    m_schema["affects_uncharged"] = false;
    return *this;
}

Option&
Option::NotForSweeps(const std::string& advice)
{
    m_schema["not_for_sweeps"] = advice;
    return *this;
}

Option&
Option::JoinedBy(const std::string& separator)
{
    m_schema["separator"] = separator;
    return *this;
}

Option&
Option::Unrecorded()
{
    m_get = nullptr;
    return *this;
}

} // namespace ns3::charging
