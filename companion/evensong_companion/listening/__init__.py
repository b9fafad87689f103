"""Dictation and hands-free play."""

from evensong_companion.listening.ears import Ears

__all__ = ["Ears"]
