"""pointat"""
