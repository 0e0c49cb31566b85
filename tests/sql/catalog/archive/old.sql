CREATE DATABASE `archive`.`old`;
