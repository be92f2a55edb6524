// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_WAITING_COPIES_H
#define CHARGING_WAITING_COPIES_H

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

namespace ns3::charging
{

/**
 * @ingroup charging
 * Keeps the further copies of a flooded message out of the CPU's queue while one is verified.
 *
 * A duplicate filter may note a message only once its signature has held. Otherwise a forgery that
 * came first would shut out the true message.
 */
class WaitingCopies
{
  public:
    /// @return Whether a copy of the message @p key is being checked. If so, @p retry is called
    /// afterwards; if not, the caller is to check its own, and then to call Release().
    bool Wait(uint64_t key, std::function<void()> retry)
    {
        const auto [entry, isFirst] = m_retries.try_emplace(key);
        if (!isFirst)
        {
            entry->second.push_back(std::move(retry));
        }
        return !isFirst;
    }

    /// The check of the message @p key is over.
    void Release(uint64_t key)
    {
        const auto entry = m_retries.extract(key);
        for (size_t i = 0; entry && i < entry.mapped().size(); ++i)
        {
            entry.mapped()[i]();
        }
    }

  private:
    std::map<uint64_t, std::vector<std::function<void()>>> m_retries; ///< By message
};

} // namespace ns3::charging

#endif // CHARGING_WAITING_COPIES_H
