// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_TEST_H
#define CHARGING_TEST_H

#include "ns3/charging-error.h"
#include "ns3/test.h"

#include <cmath>
#include <functional>
#include <iomanip>
#include <limits>
#include <sstream>
#include <string_view>
#include <type_traits>

namespace ns3::charging::test
{

/// A suite that CHARGING_TEST adds cases to. Each test file defines one, named g_suite.
class Suite : public TestSuite
{
  public:
    using TestSuite::TestSuite;

    /// Take over @p testCase.
    /// @return True, so that a static initializer can call it.
    bool Add(TestCase* testCase)
    {
        AddTestCase(testCase);
        return true;
    }
};

/**
 * Compare two values as they are. NS_TEST_EXPECT_MSG_EQ converts one to the other's type, and so
 * finds a count of 2 equal to 2.5.
 */
template <typename A, typename B>
bool
AreEqual(const A& a, const B& b)
{
    if constexpr (std::is_arithmetic_v<A> && std::is_arithmetic_v<B>)
    {
        static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold any integer");
        return static_cast<long double>(a) == static_cast<long double>(b);
    }
    else if constexpr (std::is_convertible_v<A, const char*> &&
                       std::is_convertible_v<B, const char*>)
    {
        const char* const left = a;
        const char* const right = b;
        return left && right ? std::string_view(left) == right : left == right;
    }
    else
    {
        return a == b;
    }
}

/// @return Whether @p a and @p b differ by @p tolerance at most, without wrapping if they are
/// unsigned.
inline bool
AreNear(double a, double b, double tolerance)
{
    return std::abs(a - b) <= tolerance;
}

/// A test case whose failures say which of its parameters they are for.
class Case : public TestCase
{
  public:
    explicit Case(const std::string& name)
        : TestCase(name)
    {
    }

  protected:
    /// Name the parameters under test by the @p parts.
    template <typename... Parts>
    void Given(const Parts&... parts)
    {
        std::ostringstream text;
        ((text << parts << " "), ...);
        m_given = text.str();
    }

    /// Report a failure of @p what at @p file and @p line unless it @p holds.
    template <typename Actual, typename Limit>
    void Check(bool holds,
               const Actual& actual,
               const Limit& limit,
               const char* what,
               const char* file,
               int line)
    {
        if (!holds)
        {
            std::ostringstream actualText;
            std::ostringstream limitText;
            actualText << std::setprecision(17) << actual;
            limitText << std::setprecision(17) << limit;
            ReportTestFailure(what, actualText.str(), limitText.str(), m_given, file, line);
        }
    }

  private:
    std::string m_given;
};

/// @return The message of the ConfigError that @p action throws.
inline std::string
GetRefusal(const std::function<void()>& action)
{
    try
    {
        action();
    }
    catch (const ConfigError& error)
    {
        return error.what();
    }
    return "(nothing was refused)";
}

} // namespace ns3::charging::test

/// Define the test case @p Name, whose body follows, and add it to this file's g_suite.
// NOLINTBEGIN(bugprone-macro-parentheses): Name is a type.
#define CHARGING_TEST(Name)                                                                        \
    struct Name : Case                                                                             \
    {                                                                                              \
        Name()                                                                                     \
            : Case(#Name)                                                                          \
        {                                                                                          \
        }                                                                                          \
        void DoRun() override;                                                                     \
    };                                                                                             \
    const bool g_has##Name = g_suite.Add(new Name);                                                \
    void Name::DoRun()
// NOLINTEND(bugprone-macro-parentheses)

/// Expect that @p condition holds.
#define EXPECT(...)                                                                                \
    Check(static_cast<bool>(__VA_ARGS__), "false", "true", #__VA_ARGS__, __FILE__, __LINE__)

/// Expect that @p actual, evaluated once, equals @p expected.
#define EXPECT_EQ(actual, expected)                                                                \
    do                                                                                             \
    {                                                                                              \
        const auto got = (actual);                                                                 \
        const auto wanted = (expected);                                                            \
        Check(AreEqual(got, wanted), got, wanted, #actual, __FILE__, __LINE__);                    \
    } while (false)

/// Expect that @p actual is within @p tolerance of @p expected.
#define EXPECT_NEAR(actual, expected, tolerance)                                                   \
    do                                                                                             \
    {                                                                                              \
        const double got = (actual);                                                               \
        const double wanted = (expected);                                                          \
        Check(AreNear(got, wanted, tolerance), got, wanted, #actual, __FILE__, __LINE__);          \
    } while (false)

/// Expect that @p statement throws a ConfigError whose message contains @p part.
#define EXPECT_REFUSED(statement, part)                                                            \
    do                                                                                             \
    {                                                                                              \
        const std::string message = GetRefusal([&] { statement; });                                \
        Check(message.find(part) != std::string::npos,                                             \
              message,                                                                             \
              part,                                                                                \
              #statement,                                                                          \
              __FILE__,                                                                            \
              __LINE__);                                                                           \
    } while (false)

#endif // CHARGING_TEST_H
