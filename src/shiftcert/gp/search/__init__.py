"""The audit's searches for a kernel that carries a decision across its threshold."""
