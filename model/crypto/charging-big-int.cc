// SPDX-License-Identifier: GPL-2.0-only

#include "charging-big-int.h"

#include "charging-openssl.h"

#include <openssl/bn.h>

namespace ns3::charging
{

namespace
{

BN_CTX*
Scratch()
{
    static const Owned<BN_CTX> context(BN_CTX_new(), BN_CTX_free);
    return context.get();
}

void
Require(bool ok)
{
    RequireOpenSsl(ok, "compute with big numbers");
}

} // namespace

BigInt::BigInt(uint64_t value)
    : m_digits(BN_new(), BN_free)
{
    Require(m_digits && BN_set_word(m_digits.get(), value));
}

BigInt
BigInt::FromBytes(const Bytes& bytes)
{
    BigInt number;
    Require(BN_bin2bn(bytes.data(), bytes.size(), number.m_digits.get()) != nullptr);
    return number;
}

BigInt
BigInt::PowerOfTwo(uint32_t bits)
{
    BigInt power;
    Require(BN_set_bit(power.m_digits.get(), bits));
    return power;
}

BigInt
BigInt::DrawSafePrime(uint32_t bits)
{
    BigInt prime;
    Require(BN_generate_prime_ex(prime.m_digits.get(), bits, 1, nullptr, nullptr, nullptr));
    return prime;
}

Bytes
BigInt::ToBytes(size_t size) const
{
    Bytes bytes(std::max<size_t>(size, BN_num_bytes(m_digits.get())));
    if (!bytes.empty())
    {
        BN_bn2binpad(m_digits.get(), bytes.data(), bytes.size());
    }
    return bytes;
}

BigInt
BigInt::operator+(const BigInt& other) const
{
    BigInt sum;
    Require(BN_add(sum.m_digits.get(), m_digits.get(), other.m_digits.get()));
    return sum;
}

BigInt
BigInt::operator-(const BigInt& other) const
{
    BigInt difference;
    Require(BN_sub(difference.m_digits.get(), m_digits.get(), other.m_digits.get()));
    return difference;
}

BigInt
BigInt::operator*(const BigInt& other) const
{
    BigInt product;
    Require(BN_mul(product.m_digits.get(), m_digits.get(), other.m_digits.get(), Scratch()));
    return product;
}

BigInt
BigInt::operator/(const BigInt& other) const
{
    BigInt quotient;
    Require(
        BN_div(quotient.m_digits.get(), nullptr, m_digits.get(), other.m_digits.get(), Scratch()));
    return quotient;
}

BigInt
BigInt::operator%(const BigInt& other) const
{
    BigInt remainder;
    Require(BN_nnmod(remainder.m_digits.get(), m_digits.get(), other.m_digits.get(), Scratch()));
    return remainder;
}

bool
BigInt::operator==(const BigInt& other) const
{
    return BN_cmp(m_digits.get(), other.m_digits.get()) == 0;
}

bool
BigInt::operator<(const BigInt& other) const
{
    return BN_cmp(m_digits.get(), other.m_digits.get()) < 0;
}

uint32_t
BigInt::Remainder(uint32_t divisor) const
{
    return BN_mod_word(m_digits.get(), divisor);
}

BigInt
BigInt::Power(const BigInt& exponent, const BigInt& modulus) const
{
    BigInt power;
    Require(BN_mod_exp(power.m_digits.get(),
                       m_digits.get(),
                       exponent.m_digits.get(),
                       modulus.m_digits.get(),
                       Scratch()));
    return power;
}

BigInt
BigInt::Inverse(const BigInt& modulus) const
{
    BigInt inverse;
    Require(
        BN_mod_inverse(inverse.m_digits.get(), m_digits.get(), modulus.m_digits.get(), Scratch()) !=
        nullptr);
    return inverse;
}

} // namespace ns3::charging
