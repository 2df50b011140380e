"""Arithmetic that several packages share: conversion, factorisation, precision and formatting."""
