// SPDX-License-Identifier: GPL-2.0-only

#ifndef CHARGING_BIG_INT_H
#define CHARGING_BIG_INT_H

#include "ns3/charging-bytes.h"

#include <memory>

struct bignum_st;

namespace ns3::charging
{

/**
 * @ingroup charging
 * An integer of any size, by libcrypto. It never changes, so copies share their digits.
 */
class BigInt
{
  public:
    /// @param value Its value.
    BigInt(uint64_t value = 0);

    /// @return The number whose big-endian digits are @p bytes.
    static BigInt FromBytes(const Bytes& bytes);

    /// @return 2 to the power of @p bits.
    static BigInt PowerOfTwo(uint32_t bits);

    /// @return A random safe prime of @p bits, of which the top two are set.
    static BigInt DrawSafePrime(uint32_t bits);

    /// @return The big-endian digits of its magnitude, with zeros in front up to @p size bytes.
    Bytes ToBytes(size_t size = 0) const;

    /// @return The sum with @p other.
    BigInt operator+(const BigInt& other) const;

    /// @return The difference from @p other.
    BigInt operator-(const BigInt& other) const;

    /// @return The product with @p other.
    BigInt operator*(const BigInt& other) const;

    BigInt operator/(

        /// @return The quotient by @p other, towards zero.
        const BigInt& other) const;

    BigInt operator%(

        /// @return The remainder by @p other, from zero up.
        const BigInt& other) const;

    /// @return Whether it equals @p other.
    bool operator==(const BigInt& other) const;

    /// @return Whether it is less than @p other.
    bool operator<(const BigInt& other) const;

    /// @return The remainder of its magnitude by @p divisor.
    uint32_t Remainder(uint32_t divisor) const;

    /// @return This to the power of @p exponent, modulo @p modulus.
    BigInt Power(const BigInt& exponent, const BigInt& modulus) const;

    /// @return Its inverse modulo @p modulus, which must exist.
    BigInt Inverse(const BigInt& modulus) const;

  private:
    std::shared_ptr<bignum_st> m_digits; ///< Never null
};

} // namespace ns3::charging

#endif // CHARGING_BIG_INT_H
