// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_PLAIN_TAG_H
#define CHARGING_PLAIN_TAG_H

#include "charging-typed.h"

namespace ns3::charging
{

/**
 * @ingroup charging
 * A tag that is a plain structure, whose member NAME names its TypeId. Tags never leave the
 * process, so its bytes are copied as they are.
 */
template <typename Fields>
class PlainTag : public Typed<PlainTag<Fields>, Tag>, public Fields
{
    static_assert(std::is_trivially_copyable_v<Fields>);

  public:
    uint32_t GetSerializedSize() const override
    {
        return sizeof(Fields);
    }

    void Serialize(TagBuffer buffer) const override
    {
        const Fields& fields = *this;
        buffer.Write(reinterpret_cast<const uint8_t*>(&fields), sizeof(Fields));
    }

    void Deserialize(TagBuffer buffer) override
    {
        Fields fields;
        buffer.Read(reinterpret_cast<uint8_t*>(&fields), sizeof(Fields));
        static_cast<Fields&>(*this) = fields;
    }

    void Print(std::ostream& os) const override
    {
        os << Fields::NAME;
    }
};

} // namespace ns3::charging

#endif // CHARGING_PLAIN_TAG_H
