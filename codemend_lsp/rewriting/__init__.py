"""Operations as the smallest text change."""
