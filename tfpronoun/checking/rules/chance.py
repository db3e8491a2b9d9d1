"""The chance that a finding is right."""
import math

def of_object(odds: float) -> float:
    return 1/(1+math.exp(-(1.5*odds-1.5)))
