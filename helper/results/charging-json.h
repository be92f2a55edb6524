// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_JSON_H
#define CHARGING_JSON_H

#include <optional>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * A JSON value to be written. ns-3 ships no JSON library, and the module must build in a bare tree.
 */
class Json
{
  public:
    Json() = default; ///< null

    /// @param value true or false.
    Json(bool value);

    /// @param value Written as null unless it is finite.
    Json(double value);

    /// @param text In UTF-8.
    Json(const std::string& text);

    /// @param text In UTF-8.
    Json(const char* text);

    /// @param value An integer.
    template <typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
    Json(T value)
        : m_literal(std::to_string(value))
    {
    }

    /// @param value Written as null if it is empty.
    template <typename T>
    Json(const std::optional<T>& value)
        : Json(value ? Json(*value) : Json())
    {
    }

    /// @return An empty object.
    static Json Object();

    /// @return An object of the @p members, which are pairs of a key and a value.
    template <typename Members>
    static Json Object(const Members& members)
    {
        Json object = Object();
        for (const auto& [key, value] : members)
        {
            object[key] = value;
        }
        return object;
    }

    /// @return An empty array.
    static Json Array();

    /// @return An array of the @p elements.
    template <typename Elements>
    static Json Array(const Elements& elements)
    {
        Json array = Array();
        for (const auto& element : elements)
        {
            array.Append(element);
        }
        return array;
    }

    /// @return The exact decimal for @p millionths, which a double might round.
    static Json Millionths(int64_t millionths);

    /// @return An object's member @p key, added as null if new; valid until the next is added.
    Json& operator[](const std::string& key);

    /// @return An array's element at @p index.
    Json& At(size_t index);

    /// Append @p element to an array.
    void Append(Json element);

    /// Give this object the members of the object @p other.
    void Merge(Json other);

    /// @return Whether @p other would be written the same.
    bool operator==(const Json& other) const;

    /// @return Whether @p other would be written differently.
    bool operator!=(const Json& other) const;

    /// Write the value to @p os, a line for each member and for each element of their arrays.
    void Write(std::ostream& os) const;

  private:
    /// Write the value to @p os as one that is nested @p depth deep.
    void Write(std::ostream& os, size_t depth) const;

    std::string m_literal{"null"};   ///< A scalar's text, or the two brackets of a container
    std::vector<std::string> m_keys; ///< An object's keys
    std::vector<Json> m_children;    ///< An object's values, or an array's elements
};

} // namespace ns3::charging

#endif // CHARGING_JSON_H
